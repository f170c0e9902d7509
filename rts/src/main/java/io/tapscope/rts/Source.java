package io.tapscope.rts;

import static java.util.Objects.requireNonNull;

import io.tapscope.capture.field.InterfaceSets;
import io.tapscope.capture.filter.PacketFilter;
import io.tapscope.capture.live.LiveOptions;
import io.tapscope.capture.live.LiveSource;
import io.tapscope.capture.source.PacketSource;
import io.tapscope.capture.source.PacketSources;
import io.tapscope.rts.engine.Capture;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where packets come from. The methods that refine it change this object, and return it. */
public final class Source {
    private static final int MOST_DEFAULT_LIVE_THREADS = 4;

    private final Kind kind;
    private final List<Path> paths;
    private final List<String> names;
    private final @Nullable InputStream stream;
    private double speed;
    private @Nullable String filter;
    private Duration duplicateWindow = Duration.ZERO;
    private long bufferBytes = LiveOptions.DEFAULT_BUFFER_BYTES;
    private boolean promiscuous = true;
    private InterfaceSets sets = InterfaceSets.NONE;
    private @Nullable Path journals;

    private enum Kind {
        NONE,
        FILES,
        STREAM,
        DIRECTORY,
        INTERFACES
    }

    private Source(Kind kind, List<Path> paths, List<String> names, @Nullable InputStream stream) {
        this.kind = kind;
        this.paths = List.copyOf(paths);
        this.names = List.copyOf(names);
        this.stream = stream;
    }

    /** Capture files, directories of them or named pipes, as one stream. */
    public static Source files(List<Path> paths) {
        return new Source(Kind.FILES, paths, List.of(), null);
    }

    /** A capture as it arrives, so windows close after the {@link Settings#slack}. The name is for messages. */
    public static Source stream(String name, InputStream capture) {
        return new Source(Kind.STREAM, List.of(), List.of(name), capture);
    }

    /** Network interfaces, or {@code any} for all of them. */
    public static Source interfaces(List<String> names) {
        return new Source(Kind.INTERFACES, List.of(), names, null);
    }

    /** Each capture that is closed in a directory, or moved into it, from now on. */
    public static Source follow(Path directory) {
        return new Source(Kind.DIRECTORY, List.of(directory), List.of(), null);
    }

    /** No packets, for queries that read {@link #withJournals journals}. */
    public static Source none() {
        return new Source(Kind.NONE, List.of(), List.of(), null);
    }

    /** Replays files at this multiple of their own pace. A server's default is 1, and a run's is as fast as it can. */
    public Source atSpeed(double multiple) {
        if (kind != Kind.FILES || !(multiple > 0 && multiple <= 1e9)) {
            throw new IllegalArgumentException("a speed is for capture files, and is above 0 and at most 1e9");
        }
        speed = multiple;
        return this;
    }

    /** Keeps only the packets that a filter in tcpdump's language accepts. That needs libpcap. */
    public Source withFilter(String pcapFilter) {
        filter = pcapFilter;
        return this;
    }

    /** Removes a packet if the same one passed within this time. It takes a single capture thread. */
    public Source withoutDuplicates(Duration window) {
        if (window.isNegative() || window.compareTo(Duration.ofSeconds(1)) > 0) {
            throw new IllegalArgumentException("the time within which copies are removed is at most 1s");
        }
        duplicateWindow = window;
        return this;
    }

    /** The kernel's buffer for each interface. */
    public Source withBufferBytes(long bytes) {
        if (bytes < 1 << 20 || bytes > 2L << 30) {
            throw new IllegalArgumentException("the capture buffer is from 1 MiB to 2 GiB");
        }
        bufferBytes = bytes;
        return this;
    }

    /** Leaves the interfaces deaf to frames for other hosts. */
    public Source withoutPromiscuousMode() {
        promiscuous = false;
        return this;
    }

    /** Lets queries read {@code [name].TCP}. */
    public Source withSet(String name, List<String> interfaces) {
        sets = sets.withSet(name, interfaces);
        return this;
    }

    /** Gives {@code @name} a value for the packets of one interface. */
    public Source withProperty(String iface, String name, String value) {
        sets = sets.withProperty(iface, name, value);
        return this;
    }

    /** Lets the queries of a run read {@code journal(name)} from a server's state directory. */
    public Source withJournals(Path state) {
        journals = state;
        return this;
    }

    /** Whether it goes on until it is told to finish. */
    boolean isEndless() {
        return kind == Kind.INTERFACES || kind == Kind.DIRECTORY;
    }

    boolean hasPackets() {
        return kind != Kind.NONE;
    }

    InterfaceSets interfaceSets() {
        return kind == Kind.INTERFACES ? sets.capturing(names) : sets;
    }

    History newHistory() {
        return new History(journals);
    }

    /** Throws an {@link IllegalArgumentException} if the filter or the name of an interface is wrong. */
    Capture open(Settings settings, boolean standing) throws IOException {
        PacketFilter compiled = filter == null ? null : new PacketFilter(filter);
        Duration slack = settings.slack();
        PacketSource source = switch (kind) {
            case NONE -> PacketSources.none();
            case FILES ->
                speed > 0 || standing
                        ? PacketSources.paced(paths, slack, settings.chunkBytes(), speed > 0 ? speed : 1)
                        : PacketSources.open(paths, slack, settings.chunkBytes());
            case STREAM -> PacketSources.open(names.getFirst(), requireNonNull(stream), slack);
            case DIRECTORY -> PacketSources.follow(paths.getFirst(), slack);
            case INTERFACES ->
                LiveSource.open(
                        names, new LiveOptions(liveThreads(settings), bufferBytes, promiscuous, slack, compiled));
        };
        return new Capture(source, compiled, duplicateWindow);
    }

    /** The kernel and the high level need cores too. */
    private int liveThreads(Settings settings) {
        int chosen = settings.threadsOr(
                Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, MOST_DEFAULT_LIVE_THREADS));
        return duplicateWindow.isZero() ? chosen : 1;
    }
}
