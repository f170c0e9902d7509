package io.tapscope.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The C tools. Only the step that reads packets is timed: the flow meters still need a second tool for the answer. */
final class Peers {
    /** A pcap filter looks through neither a VLAN tag nor IPv6 by itself. */
    private static final String SYN = "tcp[13] & 18 = 2 or (ip6 and ip6[6] = 6 and ip6[53] & 18 = 2)";

    private final Timer timer;
    private final Path work;
    private final String trace;

    Peers(Timer timer, Path work, Path trace) {
        this.timer = timer;
        this.work = work;
        this.trace = trace.toString();
        Stream.of("tcpdump", "argus", "racount", "nfpcapd", "nfdump").forEach(Peers::locate);
    }

    Timer.Result countSyns(int runs, Answers expected) throws IOException, InterruptedException {
        Timer.Result result =
                timer.median(runs, locate("tcpdump"), "-r", trace, "--count", SYN + " or (vlan and (" + SYN + "))");
        BenchException.requireEqual("tcpdump's SYNs", expected.syns(), number("(\\d+) packets?"));
        return result;
    }

    Timer.Result argus(long packets) throws IOException, InterruptedException {
        String flows = work.resolve("flows.argus").toString();
        Timer.Result result = timer.once(locate("argus"), "-X", "-S", "60", "-r", trace, "-w", flows);
        timer.once(locate("racount"), "-r", flows);
        BenchException.requireEqual("argus's packets", packets, number("sum\\s+\\d+\\s+(\\d+)"));
        return result;
    }

    Timer.Result nfpcapd(Answers expected) throws IOException, InterruptedException {
        String flows = Files.createDirectory(work.resolve("nfpcapd")).toString();
        Timer.Result result = timer.once(locate("nfpcapd"), "-t", "60", "-r", trace, "-w", flows);
        timer.once(locate("nfdump"), "-R", flows, "-I");
        BenchException.requireEqual("nfpcapd's packets", expected.packets(), number("Packets: (\\d+)"));
        return result;
    }

    private long number(String pattern) throws IOException {
        String output = Files.readString(timer.output());
        var match = java.util.regex.Pattern.compile(pattern).matcher(output);
        if (!match.find()) {
            throw new BenchException("cannot find " + pattern + " in: " + output);
        }
        return Long.parseLong(match.group(1));
    }

    static String locate(String tool) {
        return Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":", -1))
                .map(directory -> Path.of(directory, tool))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new BenchException(
                        tool + " is missing; apt-get install tcpdump argus-server argus-client nfdump dnstop tshark"))
                .toString();
    }
}
