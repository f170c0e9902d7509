package io.tapscope.rts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.capture.field.InterfaceSets;
import io.tapscope.capture.filter.PacketFilter;
import io.tapscope.capture.live.LiveOptions;
import io.tapscope.capture.live.LiveSource;
import io.tapscope.capture.source.PacketSource;
import io.tapscope.capture.source.PacketSources;
import io.tapscope.capture.source.RecordSupply;
import io.tapscope.codegen.analyze.FeedDefinitions;
import io.tapscope.codegen.analyze.Surroundings;
import io.tapscope.codegen.parse.Script;
import io.tapscope.codegen.table.Library;
import io.tapscope.offload.OffloadOptions;
import io.tapscope.offload.option.CardProfile;
import io.tapscope.offload.option.Offload;
import io.tapscope.registry.cluster.TapRun;
import io.tapscope.rts.engine.Capture;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.function.Supplier;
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
    private Offload offload = Offload.AUTO;
    private CardProfile card = CardProfile.DEFAULT;
    private InterfaceSets sets = InterfaceSets.NONE;
    private @Nullable Path journals;
    private @Nullable InetSocketAddress address;
    private List<RecordSupply.Opener> topics = List.of();
    private List<FeedSchema> schemas = List.of();
    private List<@Nullable String> feedNames = List.of();
    private final List<Path> library = new ArrayList<>();
    private ClassLoader plugins = requireNonNull(Source.class.getClassLoader());

    private enum Kind {
        NONE,
        FILES,
        STREAM,
        DIRECTORY,
        LISTENER,
        DATAGRAMS,
        TOPICS,
        FOLLOWED_TOPICS,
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

    /** The lines of a feed from whoever connects to this address. It needs a {@link #withSchema schema}. */
    public static Source listen(InetSocketAddress address) {
        Source source = new Source(Kind.LISTENER, List.of(), List.of(), null);
        source.address = address;
        return source;
    }

    /** The datagrams that come to a UDP port, as packets. This is how exporters send NetFlow, IPFIX and sFlow. */
    public static Source datagrams(InetSocketAddress address) {
        Source source = new Source(Kind.DATAGRAMS, List.of(), List.of(), null);
        source.address = address;
        return source;
    }

    /**
     * Feeds whose lines are the records of topics. They need a {@link #withSchema schema}.
     *
     * @param followed whether they have no end even in a run; there can then be only one, as in a server
     */
    public static Source topics(List<RecordSupply.Opener> topics, boolean followed) {
        Source source = new Source(followed ? Kind.FOLLOWED_TOPICS : Kind.TOPICS, List.of(), List.of(), null);
        source.topics = List.copyOf(topics);
        return source;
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

    /** Says where selection and partial aggregation run. The default is {@link Offload#AUTO}. */
    public Source withOffload(Offload mode) {
        offload = mode;
        return this;
    }

    /** The card that {@link Offload#SIM} simulates. */
    public Source withCard(CardProfile profile) {
        card = profile;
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

    /**
     * Makes the inputs feeds of CSV or JSON lines, as these PROTOCOL and STREAM definitions describe them.
     *
     * @throws QueryException if they are wrong
     */
    public Source withSchema(Script schema) {
        if (kind == Kind.INTERFACES || kind == Kind.DIRECTORY || kind == Kind.DATAGRAMS) {
            throw new IllegalArgumentException("a feed comes from files, standard input or a TCP listener");
        }
        schemas = FeedDefinitions.of(schema);
        return this;
    }

    /** Says for each input in turn which feed it holds; null leaves that to its file's name, or to the queries. */
    public Source withFeedNames(List<@Nullable String> feeds) {
        feedNames = new ArrayList<>(feeds);
        return this;
    }

    /** Adds a directory in which queries find tables and other queries. A server's queries can read no others. */
    public Source withLibrary(Path directory) {
        if (!Files.isDirectory(directory)) {
            throw new IllegalArgumentException("the library " + directory + " is no directory");
        }
        library.add(directory);
        return this;
    }

    /** Finds plug-ins through this loader, which must see Tapscope's classes, instead of on the class path. */
    public Source withPlugins(ClassLoader loader) {
        plugins = loader;
        return this;
    }

    /** Whether it goes on until it is told to finish. */
    boolean isEndless() {
        return kind == Kind.INTERFACES
                || kind == Kind.DIRECTORY
                || kind == Kind.LISTENER
                || kind == Kind.DATAGRAMS
                || kind == Kind.FOLLOWED_TOPICS;
    }

    /** Whether it comes at its own pace, whatever its readers do. */
    boolean isRealTime() {
        return isEndless() || speed > 0;
    }

    /** Whether all of it is there from the start, so that its rows must not depend on when a table changes. */
    boolean isRecorded() {
        return kind == Kind.NONE || kind == Kind.TOPICS || (hasOnlyFiles() && speed == 0);
    }

    TapRun newTapRun(Settings settings, boolean standing) {
        String files = paths.stream()
                .map(path -> path.getFileName() + " " + path.toFile().length())
                .collect(joining(" ", filter + " " + duplicateWindow, ""));
        long id = hasOnlyFiles() && !standing
                ? UUID.nameUUIDFromBytes(files.getBytes(UTF_8)).getMostSignificantBits()
                : ThreadLocalRandom.current().nextLong();
        return new TapRun(id, !standing && !isEndless(), settings.slack().toNanos());
    }

    Feeds newFeeds() {
        return new Feeds(schemas);
    }

    Surroundings surroundings(History history, boolean standing) {
        List<Path> directories = new ArrayList<>(library);
        directories.addAll(standing ? List.of() : List.of(Path.of(".")));
        return new Surroundings(
                kind == Kind.INTERFACES ? sets.capturing(names) : sets,
                history::schemaOf,
                schemas,
                new Library(directories, standing),
                Surroundings.extensionsOf(plugins));
    }

    boolean hasPackets() {
        return kind != Kind.NONE;
    }

    History newHistory() {
        return new History(journals);
    }

    /** Throws an {@link IllegalArgumentException} if the filter or the name of an interface is wrong. */
    Capture open(Settings settings, Feeds feeds, boolean standing) throws IOException {
        boolean isFeed = !schemas.isEmpty();
        if (isFeed ? filter != null || !duplicateWindow.isZero() : kind == Kind.LISTENER) {
            throw new IllegalArgumentException(
                    isFeed
                            ? "a feed has no packets to filter or remove; use WHERE"
                            : "a listener takes a feed; describe it with --schema FILE,"
                                    + " or take datagrams with --listen udp:PORT");
        }
        boolean offloads = !isFeed && duplicateWindow.isZero() && offload != Offload.NONE;
        if (!offloads && offload != Offload.NONE && offload != Offload.AUTO) {
            throw new IllegalArgumentException(
                    isFeed
                            ? "a feed has no packets to offload"
                            : "copies can be removed only on the host; leave out --dedup or --offload");
        }
        IntFunction<@Nullable String> named = input -> input < feedNames.size() ? feedNames.get(input) : null;
        PacketFilter compiled = filter == null ? null : new PacketFilter(filter);
        Duration slack = settings.slack().plus(feeds.band());
        PacketSource source = switch (kind) {
            case NONE -> PacketSources.none();
            case FILES -> {
                PacketSources.FeedChooser held =
                        isFeed ? (i, file) -> feeds.of(paths.get(i), file, named.apply(i)) : null;
                PacketSource files = PacketSources.open(paths, held, slack, settings.chunkBytes());
                yield speed > 0 || standing
                        ? PacketSources.paced(files, settings.chunkBytes(), speed > 0 ? speed : 1)
                        : files;
            }
            case STREAM ->
                PacketSources.open(
                        names.getFirst(),
                        requireNonNull(stream),
                        isFeed ? feeds.of(names.getFirst(), named.apply(0)) : null,
                        slack);
            case LISTENER ->
                PacketSources.listen(
                        requireNonNull(address), feeds.of(String.valueOf(address.getPort()), named.apply(0)), slack);
            case DATAGRAMS -> PacketSources.receive(requireNonNull(address), slack);
            case TOPICS, FOLLOWED_TOPICS -> openTopics(feeds, named, slack, standing);
            case DIRECTORY -> PacketSources.follow(paths.getFirst(), slack);
            case INTERFACES ->
                LiveSource.open(
                        names, new LiveOptions(liveThreads(settings), bufferBytes, promiscuous, slack, compiled));
        };
        try {
            double pace = speed > 0 ? speed : kind == Kind.INTERFACES || (standing && kind == Kind.FILES) ? 1 : 0;
            boolean tries = offloads && (offload != Offload.AUTO || kind == Kind.INTERFACES);
            return new Capture(
                    source,
                    compiled,
                    duplicateWindow,
                    tries ? offloadOptions(settings).open(source, compiled, pace) : null);
        } catch (IOException | RuntimeException refused) {
            source.close();
            throw refused;
        }
    }

    OffloadOptions offloadOptions(Settings settings) {
        return new OffloadOptions(offload, card, settings.memoryBytes());
    }

    private PacketSource openTopics(Feeds feeds, IntFunction<@Nullable String> named, Duration slack, boolean standing)
            throws IOException {
        boolean follows = standing || isEndless();
        if (schemas.isEmpty()) {
            throw new IllegalArgumentException("a topic holds a feed; describe it with --schema FILE");
        }
        if (follows && topics.size() != 1) {
            throw new IllegalArgumentException("only one topic can be followed; a run with -r can read several");
        }
        List<RecordSupply> opened = new ArrayList<>();
        try {
            for (RecordSupply.Opener topic : topics) {
                opened.add(topic.open(standing));
            }
            IntFunction<Supplier<FeedSchema>> held = i -> feeds.of(opened.get(i).name(), named.apply(i));
            return follows
                    ? PacketSources.tail(opened.getFirst(), held.apply(0), slack)
                    : PacketSources.replay(opened, held);
        } catch (IOException | RuntimeException failure) {
            opened.forEach(RecordSupply::close);
            throw failure;
        }
    }

    private boolean hasOnlyFiles() {
        return kind == Kind.FILES
                && paths.stream().allMatch(path -> Files.isRegularFile(path) || Files.isDirectory(path));
    }

    /** The kernel and the high level need cores too. */
    private int liveThreads(Settings settings) {
        int chosen = settings.threadsOr(
                Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, MOST_DEFAULT_LIVE_THREADS));
        return duplicateWindow.isZero() && offload != Offload.SIM ? chosen : 1;
    }
}
