package io.tapscope.cluster.merge;

import static java.util.Objects.requireNonNull;

import io.tapscope.codegen.split.ClusterPlan;
import io.tapscope.registry.cluster.BlockReader;
import io.tapscope.registry.cluster.BlockWriter;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.cluster.MessageFormat;
import io.tapscope.registry.cluster.TopK;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.rts.Distributed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes one stream of the messages of all taps. It passes each row once, moves the clock with the slowest tap, and
 * notes where a tap's packets are missing.
 */
public final class Gate implements AutoCloseable {
    public static final long FOR_EVER = Long.MAX_VALUE;

    private final State state;
    private final long plan;
    private final Outlet outlet;
    private final Allocator memory = new Allocator(Budget.unlimited());
    private final List<BlockReader> readers = new ArrayList<>();
    private final List<BlockWriter> writers = new ArrayList<>();
    private final @Nullable Silence silence;
    private final @Nullable Contests contests;
    private final List<Lack> lacks = new ArrayList<>();

    public interface Outlet {
        void rows(int tap, int port, byte[] block);

        /** For every partition of the later steps. */
        void note(byte[] note);

        /** All rows up to this time have been passed on. */
        void clock(long nanos);

        void reply(int tap, Message message);
    }

    /** A record is not one for this query, and has changed nothing. */
    public static final class UnfitException extends Exception {
        private static final long serialVersionUID = 1;

        UnfitException(@Nullable String reason) {
            super(reason);
        }
    }

    /** What a checkpoint keeps. */
    static final class State {
        final List<Tap> taps = new ArrayList<>();
        final NavigableMap<Long, Contest> contests = new TreeMap<>();
        final Vote vote = new Vote();
        long clockNanos;
    }

    /**
     * Starts afresh, or from what was {@link #save saved}.
     *
     * @param waitMillis how long a silent tap holds the clock
     */
    public Gate(Distributed query, int taps, long waitMillis, byte @Nullable [] saved, long nowMillis, Outlet outlet) {
        this.outlet = outlet;
        plan = query.fingerprint();
        state = saved == null ? new State() : Json.decode(saved, State.class);
        while (state.taps.size() < taps) {
            state.taps.add(new Tap(state.taps.size()));
        }
        for (ClusterPlan.Port port : query.plan().ports()) {
            readers.add(new BlockReader(port.schema(), memory));
            writers.add(new BlockWriter(port.schema(), memory));
        }
        silence = waitMillis == FOR_EVER ? null : new Silence(taps, waitMillis, nowMillis);
        TopK topK = query.plan().topK();
        contests = topK == null ? null : new Contests(state, topK, plan, waitMillis, outlet, memory);
    }

    /** Takes a tap's next record. */
    public void accept(int number, byte[] record, long nowMillis) throws UnfitException {
        Message message = read(record);
        Tap tap = state.taps.get(number);
        if (tap.clockNanos() == Message.Beat.ENDED && !tap.knows(message.run())) {
            throw new UnfitException("the tap has ended its input; a job takes one replay from each");
        }
        tap.follow(message.run(), readers.size());
        switch (message.body()) {
            case Message.Rows rows -> pass(tap, message.run(), rows);
            case Message.Beat beat -> lacks.addAll(tap.beat(message.run(), beat));
            case Message.Offer offer -> requireNonNull(contests).accept(tap, message.run(), offer, state.clockNanos);
            case Message.Gone gone -> requireNonNull(contests).accept(tap, message.run(), gone);
            case Message.Ask _, Message.Settled _ -> {}
        }
        advance(nowMillis);
    }

    /** Also for when nothing has come for a while. */
    public void advance(long nowMillis) {
        long target = silence != null
                ? silence.clockNanos(state.taps, nowMillis)
                : state.taps.stream().mapToLong(Tap::clockNanos).min().orElseThrow();
        target = contests == null ? target : contests.decideUpTo(target, nowMillis, lacks);
        while (state.clockNanos < target) {
            step(state.taps.stream()
                    .mapToLong(tap -> tap.nextChange(state.clockNanos))
                    .reduce(target, Math::min));
        }
        tell(null);
    }

    public long clockNanos() {
        return state.clockNanos;
    }

    public long clockNanos(int tap) {
        return state.taps.get(tap).clockNanos();
    }

    public byte[] save() {
        return Json.encode(state);
    }

    @Override
    public void close() {
        memory.close();
    }

    private Message read(byte[] record) throws UnfitException {
        try {
            Message message = MessageFormat.decode(record);
            if (message.plan() != plan) {
                throw new UnfitException(
                        "it is for another text of the query, other values of its key parameters or another version");
            }
            if (!fits(message.body())) {
                throw new UnfitException("it is damaged");
            }
            return message;
        } catch (IllegalArgumentException damaged) {
            throw new UnfitException(damaged.getMessage());
        }
    }

    private boolean fits(Message.Body body) {
        return switch (body) {
            case Message.Rows rows ->
                contests == null
                        && rows.port() >= 0
                        && rows.port() < readers.size()
                        && rows.count() == readers.get(rows.port()).forEachBatch(rows.block(), _ -> {});
            case Message.Beat beat -> beat.counts().size() == readers.size();
            case Message.Offer offer ->
                contests != null
                        && offer.border() >= Message.Offer.NOTHING
                        && offer.places().size() == readers.getFirst().forEachBatch(offer.block(), _ -> {})
                        && offer.places().stream()
                                .allMatch(place ->
                                        place >= 0 && place < Math.min(Integer.MAX_VALUE, offer.end() - offer.part()));
            case Message.Gone _ -> contests != null;
            case Message.Ask _, Message.Settled _ -> false;
        };
    }

    private void pass(Tap tap, long run, Message.Rows rows) {
        long repeated = tap.next(run, rows.port()) - rows.first();
        tap.count(run, rows.port(), rows.first(), rows.first() + rows.count());
        if (repeated <= 0) {
            outlet.rows(tap.number(), rows.port(), rows.block());
        } else if (repeated < rows.count()) {
            BlockWriter rest = writers.get(rows.port());
            readers.get(rows.port()).forEachRow(rows.block(), (place, row) -> {
                if (place >= repeated) {
                    rest.add(row);
                }
            });
            outlet.rows(tap.number(), rows.port(), rest.take());
        }
    }

    private void step(long toNanos) {
        Map<String, String> before = state.vote.values();
        lacks.addAll(state.vote.hold(state.taps, state.clockNanos, toNanos));
        for (Tap tap : state.taps) {
            if (tap.clockNanos() < toNanos) {
                lacks.add(new Lack(tap.number(), tap.clockNanos(), toNanos, true));
            }
        }
        tell(before.equals(state.vote.values()) ? null : state.vote.values());
        state.clockNanos = toNanos;
        outlet.clock(toNanos);
    }

    private void tell(@Nullable Map<String, String> values) {
        if (values != null || !lacks.isEmpty()) {
            outlet.note(new Note(state.clockNanos, values, lacks).encode());
            lacks.clear();
        }
    }
}
