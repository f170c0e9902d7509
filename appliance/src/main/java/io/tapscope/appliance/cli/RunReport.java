package io.tapscope.appliance.cli;

import static io.tapscope.appliance.report.Words.counted;
import static io.tapscope.appliance.report.Words.grouped;

import io.tapscope.appliance.report.Failures;
import io.tapscope.appliance.report.TextReports;
import io.tapscope.appliance.report.Words;
import io.tapscope.capture.source.InputProblem;
import io.tapscope.offload.option.CardReport;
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
            err.println("tapscope: " + (problem.isError() ? "" : "warning: ") + Words.harmless(problem.toString()));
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
        CardReport card = summary.offload().card();
        long cardDrops = card == null ? 0 : card.drops();
        warn(cardDrops, "packet", "came faster than the simulated card could follow and are left out; see --card");
        warn(
                summary.kernelDrops() - cardDrops,
                "packet",
                "found the capture buffer full and are left out; raise --buffer or --threads, or add a --filter");
        warn(
                totals.ringDrops,
                "packet",
                "came faster than their rows could be written and are left out; aggregate or filter more");
        warn(totals.shed, "packet", "came under overload and are shed from a query that allows it; see CaptureStats");
        warn(
                totals.late,
                "packet",
                "came after their window had closed and are left out; raise --slack, or read from a file");
        warn(
                totals.givenUp,
                "conversation",
                "found no room in a decoder, so their rows may be incomplete; raise --memory");
        warn(totals.reopenings, "clock step", "went back into closed windows, which then report a second time");
        warn(totals.divisionsByZero, "division", "by zero gave NULL");
        warn(totals.overflows, "result", "out of range gave NULL");
        if (!quiet) {
            err.println(closingLine());
            err.print(TextReports.offload(summary));
            err.print(TextReports.malformed(totals));
        }
        return failed ? ExitStatus.FAILURE : summary.missesPackets() ? ExitStatus.MISSES_PACKETS : ExitStatus.SUCCESS;
    }

    private String closingLine() {
        StringJoiner reasons = new StringJoiner(", ", "; skipped ", "").setEmptyValue("");
        summary.skipped().forEach((reason, count) -> {
            if (count > 0) {
                reasons.add(grouped(count) + " " + reason.phrase());
            }
        });
        long spilledBytes = summary.totals().spilledBytes;
        return "Read " + counted(summary.packets(), summary.packets() > 0 && summary.bytes() == 0 ? "row" : "packet")
                + " in "
                + grouped(summary.elapsed().toMillis()) + " ms" + reasons
                + (summary.duplicates() == 0 ? "" : "; removed " + counted(summary.duplicates(), "duplicate"))
                + (spilledBytes == 0
                        ? ""
                        : "; spilled " + Words.size(spilledBytes) + " to disk to stay within the memory budget")
                + ".";
    }

    private void warn(long count, String noun, String rest) {
        if (count > 0) {
            err.println("tapscope: warning: " + counted(count, noun) + " "
                    + (count == 1 ? rest.replace("their", "its").replace(" are ", " is ") : rest));
        }
    }
}
