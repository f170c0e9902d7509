package io.tapscope.appliance;

import io.tapscope.appliance.cli.CommandLine;
import io.tapscope.appliance.cli.Console;
import java.util.List;

/** The {@code tapscope} program. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        HeapSweeper.start();
        Console console = Console.ofProcess();
        String trainingCapture = System.getProperty("tapscope.training");
        System.exit(
                trainingCapture == null
                        ? new CommandLine(console).execute(List.of(args))
                        : Training.run(trainingCapture, console));
    }
}
