package io.tapscope.capture.filter;

import io.tapscope.capture.decode.LinkType;
import io.tapscope.capture.source.InputProblem;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A filter in tcpdump's language, compiled for each link type as it turns up. Any thread may use it. */
public final class PacketFilter {
    private static final int LOOPBACK_HEADER_BYTES = 4;
    private static final int MAX_INSTRUCTIONS = 2000;

    private final String text;
    private final @Nullable FrameTest[] tests = new FrameTest[LinkType.values().length];
    private final List<InputProblem> problems = new CopyOnWriteArrayList<>();

    /** Throws an {@link IllegalArgumentException} if the filter is wrong for every link type. */
    public PacketFilter(String text) throws IOException {
        this.text = text;
        try {
            program(LinkType.ETHERNET);
        } catch (IllegalArgumentException notForEthernet) {
            if (!suits(LinkType.LINUX_SLL2) && !suits(LinkType.RADIOTAP)) {
                throw new IllegalArgumentException(
                        "the filter '" + text + "' is wrong: " + notForEthernet.getMessage(), notForEthernet);
            }
        }
    }

    /** The program for Ethernet frames; empty if it cannot apply to them. */
    public List<Instruction> forEthernet() throws IOException {
        return suits(LinkType.ETHERNET) ? program(LinkType.ETHERNET) : List.of();
    }

    /** The link types whose packets were left out because the filter has no meaning for them. */
    public List<InputProblem> problems() {
        return List.copyOf(problems);
    }

    /** Threads may race to read a test, since it has no fields that could be seen half made. */
    FrameTest testFor(int linkCode) {
        FrameTest test = tests[linkCode];
        return test != null ? test : compile(linkCode);
    }

    private synchronized FrameTest compile(int linkCode) {
        FrameTest test = tests[linkCode];
        if (test == null) {
            LinkType link = Stream.of(LinkType.values())
                    .filter(type -> type.code() == linkCode)
                    .findFirst()
                    .orElseThrow();
            try {
                test = behindHeader(link, FilterCompiler.compile(program(link)));
            } catch (IOException | IllegalArgumentException unfit) {
                problems.add(new InputProblem(
                        "the filter",
                        -1,
                        "packets of link type " + link + " are left out: " + unfit.getMessage(),
                        true));
                test = (_, _, _) -> FrameTest.REJECT;
            }
            tests[linkCode] = test;
        }
        return test;
    }

    /** Loopback headers differ from system to system, so the filter is given the bare IP packet. */
    private static FrameTest behindHeader(LinkType link, FrameTest test) {
        return link != LinkType.LOOPBACK
                ? test
                : (frame, captured, wire) ->
                        test.test(frame + LOOPBACK_HEADER_BYTES, captured - LOOPBACK_HEADER_BYTES, wire);
    }

    private boolean suits(LinkType link) throws IOException {
        try {
            return !program(link).isEmpty();
        } catch (IllegalArgumentException unfit) {
            return false;
        }
    }

    private List<Instruction> program(LinkType link) throws IOException {
        int number = switch (link) {
            case ETHERNET -> 1;
            case PPP -> 9;
            case LOOPBACK, RAW_IP, NONE -> 12;
            case PPPOE -> 51;
            case CISCO_HDLC -> 104;
            case WIFI -> 105;
            case LINUX_SLL -> 113;
            case RADIOTAP -> 127;
            case MPLS -> 219;
            case LINUX_SLL2 -> 276;
        };
        try {
            List<Instruction> program = Libpcap.compile(text, number);
            // A load from a negative offset asks the kernel what is not in the frame.
            if (program.stream()
                    .anyMatch(each -> (each.code() & 0xe7) == Instruction.LOAD_WORD && each.constant() < 0)) {
                throw new IllegalArgumentException(
                        "inbound, outbound and ifindex are not in such a frame; use WHERE with direction or iface");
            }
            if (program.size() > MAX_INSTRUCTIONS) {
                throw new IllegalArgumentException(
                        "it has over " + MAX_INSTRUCTIONS + " instructions; use WHERE ... IN (...)");
            }
            return program;
        } catch (IllegalArgumentException unfit) {
            // As "arp" does on a link of bare IP. Among other links that is no mistake.
            if (link != LinkType.ETHERNET
                    && String.valueOf(unfit.getMessage()).contains("rejects all packets")
                    && suits(LinkType.ETHERNET)) {
                return List.of(Instruction.of(Instruction.RETURN, 0));
            }
            throw unfit;
        }
    }
}
