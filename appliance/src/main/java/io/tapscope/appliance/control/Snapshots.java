package io.tapscope.appliance.control;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import io.tapscope.appliance.output.LatestRows;
import io.tapscope.appliance.output.Snapshot;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.registry.type.Shape;
import io.tapscope.rts.From;
import io.tapscope.rts.GapException;
import io.tapscope.rts.QueryStatus;
import io.tapscope.rts.Server;
import io.tapscope.rts.Watch;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Answers a {@link Request.Top}. However many rows a query gives, only a screenful crosses the socket. */
public final class Snapshots {
    private static final long PERIOD_NANOS = 500_000_000;
    private static final Gson GSON = new Gson();

    private final Server server;
    private final String name;
    private final Reply reply;
    private QueryStatus query;

    /** The query and those that it reads, whose losses are its own. */
    private final Set<String> sources = new HashSet<>();

    Snapshots(Server server, String name, Reply reply) {
        this.server = server;
        this.name = name;
        this.reply = reply;
        query = server.status(name);
    }

    public static Snapshot parse(String text) {
        return GSON.fromJson(text, Snapshot.class);
    }

    void send() throws IOException, InterruptedException {
        if (query.shape() == null) {
            throw Commands.stopped(name, query.failure());
        }
        addSources(query, server.list());
        for (boolean first = true, more = true; more; first = false) {
            Shape shape = requireNonNull(query.shape());
            try (Watch watch = server.watch(name, first ? recent(shape) : From.NOW);
                    LatestRows rows = new LatestRows(name, watch.schema(), shape, watch.position())) {
                // A parameter can change the unit of the time column, and the rows so far would then be misread.
                for (boolean waits = false; more && shape.equals(query.shape()); waits = true) {
                    more = read(watch, rows, waits);
                    reply.text(GSON.toJson(rows.snapshot(server.stats().lostPackets(sources::contains))));
                    refresh();
                }
                if (watch.failure() != null) {
                    throw Commands.stopped(name, watch.failure());
                }
            }
        }
    }

    private void addSources(QueryStatus reader, List<QueryStatus> all) {
        if (sources.add(reader.name())) {
            all.stream().filter(other -> reader.reads().contains(other.name())).forEach(read -> addSources(read, all));
        }
    }

    private void refresh() {
        try {
            QueryStatus now = server.status(name);
            query = now.shape() == null ? query : now;
        } catch (QueryException dropped) {
            // The watch ends by itself, after the last rows.
        }
    }

    /** Reads for one period or, unless it {@code waits}, until there are no more rows. False at the query's end. */
    private static boolean read(Watch watch, LatestRows rows, boolean waits) throws IOException, InterruptedException {
        long dueNanos = System.nanoTime() + PERIOD_NANOS;
        for (long left = PERIOD_NANOS; left > 0 && (waits || watch.isBehind()); left = dueNanos - System.nanoTime()) {
            try {
                if (!watch.pollBatch(Duration.ofNanos(left), rows::accept)) {
                    return false;
                }
            } catch (GapException outdated) {
                // Later rows take the place of those that are gone.
            }
        }
        return true;
    }

    /** Far enough back in the journal to fill the screen, so that nobody waits for the next window. */
    private From recent(Shape shape) throws IOException, InterruptedException {
        long end = query.nextPosition();
        long back = LatestRows.MOST_ROWS;
        while (LatestRows.keepsOneWindow(shape)
                && end - back > query.firstPosition()
                && isOneWindow(end - back, end - 1, shape.timeColumn())) {
            back *= 2;
        }
        return new From.Position(Math.max(query.firstPosition(), end - back));
    }

    private boolean isOneWindow(long first, long last, int timeColumn) throws IOException, InterruptedException {
        Set<Long> times = new HashSet<>();
        for (long position : List.of(first, last)) {
            try (Watch probe = server.watch(name, new From.Position(position))) {
                probe.poll(Duration.ZERO, row -> {
                    if (probe.position() == position) {
                        times.add(row.getLane(timeColumn, 0));
                    }
                });
            } catch (GapException gone) {
                return false;
            }
        }
        return times.size() == 1;
    }
}
