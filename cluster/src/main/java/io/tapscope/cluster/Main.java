package io.tapscope.cluster;

import io.tapscope.appliance.cli.CommandLine;
import io.tapscope.appliance.cli.Console;
import io.tapscope.appliance.cli.ExitStatus;
import io.tapscope.appliance.cli.Program;
import java.util.List;

/** The main class of the job's jar. */
public final class Main {
    static final Program PROGRAM = new Program(
            "tapscope-cluster",
            "Finishes a query over many taps, as a Flink job.",
            "demo talkers.gsql east.pcap west.pcap",
            List.of(new SubmitCommand(), new SetCommand(), new ExplainCommand(), new DemoCommand()));

    private Main() {}

    /** An application cluster calls this in its own process, which must go on after the job is submitted. */
    public static void main(String[] args) {
        int status = new CommandLine(PROGRAM, Console.ofProcess()).execute(List.of(args));
        if (status != ExitStatus.SUCCESS) {
            System.exit(status);
        }
    }
}
