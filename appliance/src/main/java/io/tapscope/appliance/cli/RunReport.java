package io.tapscope.appliance.cli;

import io.tapscope.capture.source.InputProblem;
import io.tapscope.registry.node.NodeCounters;
import io.tapscope.rts.Summary;
import java.io.PrintStream;
import java.util.StringJoiner;

/** What the user is told when a run ends, and the exit status that goes with it. */
final class RunReport {
    private final Summary summary;
    private final PrintStream err;
    private final boolean debug;

    RunReport(Summary summary, PrintStream err, boolean debug) {
        this.summary = summary;
        this.err = err;
        this.debug = debug;
    }

    int print(boolean quiet) {
        boolean failed = false;
        for (InputProblem problem : summary.problems()) {
            err.println("tapscope: " + (problem.isError() ? "" : "warning: ")
                    + problem.toString().replaceAll("\\p{Cc}", "?"));
            failed |= problem.isError();
        }
        for (Summary.Failure failure : summary.failures()) {
            if (failure.cause() instanceof Outputs.ReaderLeftException) {
                quiet = true;
            } else {
                Failures.report("query " + failure.query() + " stopped: ", failure.cause(), debug, err);
                failed = true;
            }
        }
        NodeCounters totals = summary.totals();
        warn(
                totals.late,
                "packet",
                "came after their window had closed and are left out; raise --slack, or read from a file");
        warn(totals.reopenings, "clock step", "went back into closed windows, which then report a second time");
        warn(totals.divisionsByZero, "division", "by zero gave NULL");
        warn(totals.overflows, "result", "out of range gave NULL");
        if (!quiet) {
            err.println(closingLine());
        }
        return failed
                ? ExitStatus.FAILURE
                : summary.missesLatePackets() ? ExitStatus.MISSES_PACKETS : ExitStatus.SUCCESS;
    }

    private String closingLine() {
        StringJoiner reasons = new StringJoiner(", ", "; skipped ", "").setEmptyValue("");
        summary.skipped().forEach((reason, count) -> {
            if (count > 0) {
                reasons.add(grouped(count) + " " + reason.phrase());
            }
        });
        return "Read " + counted(summary.packets(), "packet") + " in "
                + grouped(summary.elapsed().toMillis()) + " ms" + reasons + ".";
    }

    private void warn(long count, String noun, String rest) {
        if (count > 0) {
            err.println("tapscope: warning: " + counted(count, noun) + " "
                    + (count == 1 ? rest.replace("their", "its").replace(" are ", " is ") : rest));
        }
    }

    private static String counted(long count, String noun) {
        return grouped(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Loading the JDK's locale data for this would be a tenth of a short run. */
    private static String grouped(long count) {
        return count < 1000
                ? Long.toString(count)
                : grouped(count / 1000) + ","
                        + Long.toString(1000 + count % 1000).substring(1);
    }
}
