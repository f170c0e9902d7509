package io.tapscope.bench;

import java.io.IOException;

/** Prints the measurements. */
final class Report {
    private static final String LINE = "%-24s %9s %8s  %-9s %8s  %-14s %s%n";

    void heading(String title) {
        System.out.printf("%n%s%n" + LINE, title, "question", "Tapscope", "memory", "peer", "time", "ratio", "target");
    }

    void faster(Question question, Timer.Result ours, String peer, Timer.Result theirs, String target) {
        faster(question.title(), ours, peer, theirs, target);
    }

    void faster(String question, Timer.Result ours, String peer, Timer.Result theirs, String target) {
        line(question, ours, peer, theirs, String.format("%.1fx as fast", theirs.seconds() / ours.seconds()), target);
    }

    void slower(String question, Timer.Result ours, String peer, Timer.Result theirs, String target) {
        line(
                question,
                ours,
                peer,
                theirs,
                String.format("%.1fx as long", ours.seconds() / theirs.seconds()),
                "within " + target);
    }

    void warm(String input, WarmRuns runs) throws IOException {
        System.out.printf("%nJava API on %s, once warm: open, compile, run and count the rows%n", input);
        for (Question question : Question.PLAIN) {
            WarmRuns.Result result = runs.measure(question);
            System.out.printf(
                    "%-24s %5.1f M packets/s  %,9d rows  %.2f bytes allocated per packet%n",
                    question.title(), result.packetsPerSecond() / 1e6, result.rows(), result.allocatedBytesPerPacket());
        }
    }

    private static void line(
            String question, Timer.Result ours, String peer, Timer.Result theirs, String ratio, String target) {
        System.out.printf(
                LINE, question, seconds(ours), (ours.memoryKiB() >> 10) + " MiB", peer, seconds(theirs), ratio, target);
    }

    private static String seconds(Timer.Result result) {
        return String.format("%.3f s", result.seconds());
    }
}
