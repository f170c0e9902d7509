package io.tapscope.rts;

import io.tapscope.capture.source.PacketSource;
import io.tapscope.capture.source.PacketSources;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One run of queries over one source of packets. It is for a single thread, apart from {@link #progress} and
 * {@link #stop}.
 *
 * <pre>{@code
 * try (Tapscope tapscope = Tapscope.open(Path.of("trace.pcap"))) {
 *     tapscope.add("SELECT srcIP, count(*) AS packets FROM IP GROUP BY srcIP")
 *             .subscribe(row -> System.out.println(row.get("srcIP") + " " + row.getLong("packets")));
 *     tapscope.run();
 * }
 * }</pre>
 */
public final class Tapscope implements AutoCloseable {
    private final PacketSource source;
    private final Settings settings;
    private final Queries queries = new Queries();
    private final AtomicBoolean stopRequested = new AtomicBoolean();
    private boolean used;
    private boolean running;
    private boolean closed;

    private Tapscope(PacketSource source, Settings settings) {
        this.source = source;
        this.settings = settings;
    }

    /** Opens capture files, directories of them or named pipes as one stream, with the default settings. */
    public static Tapscope open(Path... paths) throws IOException {
        return open(List.of(paths), Settings.defaults());
    }

    public static Tapscope open(List<Path> paths, Settings settings) throws IOException {
        return new Tapscope(PacketSources.open(paths, settings.slack(), settings.chunkBytes()), settings);
    }

    /** Reads a capture as it arrives, so windows close after the {@link Settings#slack}. The name is for messages. */
    public static Tapscope open(String name, InputStream capture, Settings settings) {
        return new Tapscope(PacketSources.open(name, capture, settings.slack()), settings);
    }

    /**
     * Adds one or more queries, and returns the last.
     *
     * @throws QueryException if one is wrong; none is added then
     */
    public Query add(String gsql) {
        return add(gsql, Map.of());
    }

    /** Adds queries with values for their parameters, spelt as on the command line. */
    public Query add(String gsql, Map<String, String> parameters) {
        return queries.add(List.of(Script.of(gsql)), parameters).getLast();
    }

    /** All queries that have been added, and the way to add several scripts that read each other. */
    public Queries queries() {
        return queries;
    }

    /**
     * Runs the queries that have subscribers, to the end of the input. Subscribers are called on this thread, and a
     * slow one slows the replay and loses nothing. A source can be run once.
     *
     * @throws IncompleteRunException after all other rows are delivered, if an input is damaged or a query or
     *     subscriber failed
     */
    public Summary run() {
        if (used || closed) {
            throw new IllegalStateException("this source has been run or closed; open it again");
        }
        used = true;
        running = true;
        try {
            Summary summary = new Run(source, settings, queries, stopRequested).execute();
            if (summary.hasErrors()) {
                throw new IncompleteRunException(summary);
            }
            return summary;
        } finally {
            running = false;
        }
    }

    /** The share of the input that has been read, from 0 to 1, or NaN for a pipe. */
    public double progress() {
        return source.progress();
    }

    /** Makes {@link #run} return soon. Windows that are still open are discarded, since they would be incomplete. */
    public void stop() {
        stopRequested.set(true);
    }

    @Override
    public void close() {
        if (running) {
            throw new IllegalStateException("the run is under way; call stop() and let it return first");
        }
        if (!closed) {
            closed = true;
            source.close();
        }
    }
}
