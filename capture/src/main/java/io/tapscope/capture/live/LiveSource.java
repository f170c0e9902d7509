package io.tapscope.capture.live;

import io.tapscope.capture.field.InterfaceSets;
import io.tapscope.capture.source.InputProblem;
import io.tapscope.capture.source.PacketReceiver;
import io.tapscope.capture.source.PacketSource;
import io.tapscope.registry.routing.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.agrona.concurrent.SystemEpochNanoClock;

/** Interfaces as one stream. A thread of its own watches them, and takes up the capture again after an outage. */
public final class LiveSource implements PacketSource {
    /** Holds Ethernet, IPv4 with all options or IPv6 with no extension, and the fixed part of a transport header. */
    public static final int HEADER_BYTES = 128;

    static final long CHECK_NANOS = 100_000_000;
    private static final int MAX_INTERFACES = 256;

    /** A frame that met the kernel's old filter can get its timestamp a moment after the new one is in place. */
    private static final long EDIT_MARGIN_NANOS = 1_000_000;

    private final List<Link> links;
    private final LiveOptions options;
    private final LongSupplier clock;
    private final AtomicInteger nextThread = new AtomicInteger();
    private final Set<String> brokenSinceReport = ConcurrentHashMap.newKeySet();
    private final Map<String, InputProblem> problems = new ConcurrentHashMap<>();
    private final Thread watcher;
    private volatile long endNanos = PacketReceiver.NO_EDIT;
    private volatile boolean closed;

    LiveSource(List<Link> links, LiveOptions options, LongSupplier clock) {
        this.links = links;
        this.options = options;
        this.clock = clock;
        watcher = Thread.ofPlatform().name("links").daemon().start(this::watch);
    }

    /** Throws an {@link IllegalArgumentException} if a name is that of no interface. */
    public static LiveSource open(List<String> names, LiveOptions wanted) throws IOException {
        List<String> distinct = names.contains(InterfaceSets.ANY)
                ? List.of(InterfaceSets.ANY)
                : names.stream().distinct().toList();
        List<String> known = NetworkPort.all().stream().map(NetworkPort::name).toList();
        for (String name : names) {
            if (!known.contains(name) && !name.equals(InterfaceSets.ANY)) {
                throw new IllegalArgumentException("there is no interface " + name + "; the interfaces are "
                        + String.join(", ", known) + " and any");
            }
        }
        if (distinct.isEmpty() || distinct.size() > MAX_INTERFACES) {
            throw new IllegalArgumentException("a capture has from 1 to " + MAX_INTERFACES + " interfaces");
        }
        boolean rings = NetworkPort.usesRings();
        LiveOptions options =
                rings ? wanted : new LiveOptions(1, wanted.bufferBytes(), wanted.promiscuous(), wanted.slack(), null);
        List<Link> links = new ArrayList<>();
        try {
            for (String name : distinct) {
                links.add(rings ? new LinuxLink(name, links.size(), options) : new PcapLink(name, options));
                links.getLast().check();
            }
        } catch (IOException failure) {
            links.forEach(Link::close);
            throw failure;
        }
        return new LiveSource(links, options, SystemEpochNanoClock.INSTANCE::nanoTime);
    }

    public List<String> names() {
        return links.stream().map(Link::name).toList();
    }

    /**
     * Lets a loaded eBPF program say how much of each frame to capture, on Linux. The descriptor must stay open until
     * it is replaced; -1 brings back the usual filter.
     */
    public void filterWith(int program) throws IOException {
        try {
            for (Link link : links) {
                link.filterWith(program);
            }
        } catch (IOException refused) {
            for (Link link : links) {
                link.filterWith(-1);
            }
            throw refused;
        }
    }

    @Override
    public int usefulThreads() {
        return options.threads();
    }

    @Override
    public void deliverTo(PacketReceiver receiver) {
        new LiveReader(links, nextThread.getAndIncrement(), options.slack(), clock, brokenSinceReport, receiver)
                .readUntil(() -> endNanos);
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public long nowNanos() {
        return clock.getAsLong() + EDIT_MARGIN_NANOS;
    }

    @Override
    public void require(boolean wholeFrames) throws IOException {
        for (Link link : links) {
            link.require(wholeFrames);
        }
    }

    @Override
    public void finish() {
        endNanos = Math.min(endNanos, clock.getAsLong());
    }

    /** The interfaces that are down now, or that have been. */
    @Override
    public List<InputProblem> problems() {
        return links.stream()
                .map(link -> problems.get(link.name()))
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(watcher);
        Threads.awaitEnd(watcher);
        links.forEach(Link::close);
    }

    private void watch() {
        Set<String> down = new HashSet<>();
        for (; !closed; LockSupport.parkNanos(CHECK_NANOS)) {
            for (Link link : links) {
                String trouble;
                try {
                    trouble = link.check() ? null : "the interface is down; capture resumes when it is back";
                } catch (IOException failure) {
                    trouble = failure.getMessage();
                }
                if (trouble != null) {
                    down.add(link.name());
                    brokenSinceReport.add(link.name());
                    problems.put(link.name(), new InputProblem(link.name(), -1, trouble, false));
                } else if (down.remove(link.name())) {
                    problems.put(
                            link.name(),
                            new InputProblem(
                                    link.name(), -1, "the interface was down, and capture has resumed", false));
                }
            }
        }
    }
}
