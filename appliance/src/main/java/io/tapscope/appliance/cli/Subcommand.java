package io.tapscope.appliance.cli;

import java.io.IOException;
import java.util.List;

/** One thing that the program can do. */
public interface Subcommand {
    String name();

    String summary();

    /** What follows the name on a command line. */
    String synopsis();

    List<Flag> flags();

    /** Returns the exit status. */
    int execute(Arguments arguments, Console console) throws IOException;
}
