package io.tapscope.cluster.merge;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.cluster.BlockReader;
import io.tapscope.registry.cluster.BlockWriter;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.cluster.TopK;
import io.tapscope.registry.memory.Allocator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** The windows of a top-k that are not yet decided, and the talk with the taps about them. */
final class Contests {
    private static final int MOST_AT_ONCE = 64;
    private static final long REPEAT_MILLIS = 2000;

    /** After a restart, answers that make a lost part needless may still be on their way. */
    private static final long GONE_MILLIS = 30_000;

    private final NavigableMap<Long, Contest> open;
    private final TopK topK;
    private final long plan;
    private final List<Tap> taps;
    private final Gate.Outlet outlet;
    private final BlockReader reader;
    private final BlockWriter writer;
    private final long waitMillis;

    /** Only a gate that waits for ever tells taps to forget a window, since it is the last to need it. */
    Contests(Gate.State state, TopK topK, long plan, long waitMillis, Gate.Outlet outlet, Allocator memory) {
        this.topK = topK;
        this.plan = plan;
        this.waitMillis = waitMillis;
        this.outlet = outlet;
        open = state.contests;
        taps = state.taps;
        reader = new BlockReader(topK.schema(), memory);
        writer = new BlockWriter(topK.schema(), memory);
    }

    /** Passes on the rows that are new. The windows up to {@code clockNanos} have closed. */
    void accept(Tap tap, long run, Message.Offer offer, long clockNanos) {
        Contest contest = open.get(offer.windowEndNanos());
        Contest.Part found = contest == null ? null : contest.find(tap.number(), run, offer.part());
        boolean isNew = offer.part() >= tap.next(run, 0) && offer.windowEndNanos() > clockNanos;
        tap.count(run, 0, offer.part(), offer.end());
        if (found == null && !isNew) {
            settle(tap.number(), run);
            return;
        }
        Contest own = open.computeIfAbsent(offer.windowEndNanos(), _ -> new Contest());
        Contest.Part part = found != null ? found : new Contest.Part(tap.number(), run, offer.part());
        own.parts.addAll(found != null ? List.of() : List.of(part));
        reader.forEachRow(offer.block(), (i, row) -> {
            if (own.add(part, offer.places().get(i).intValue(), row, topK)) {
                writer.add(row);
            }
        });
        writer.flush(block -> outlet.rows(tap.number(), 0, block));
        own.close(part, offer);
    }

    void accept(Tap tap, long run, Message.Gone gone) {
        Contest contest = open.get(gone.windowEndNanos());
        Contest.Part part = contest == null ? null : contest.find(tap.number(), run, gone.part());
        if (part != null) {
            part.isGone = true;
        }
    }

    /** Asks about the windows that end by a time, and returns how far towards it the clock may go. */
    long decideUpTo(long nanos, long nowMillis, List<Lack> lacks) {
        long reached = nanos;
        for (long end :
                open.headMap(nanos, true).keySet().stream().limit(MOST_AT_ONCE).toList()) {
            Contest contest = requireNonNull(open.get(end));
            // One that is decided stays until the clock can pass it, since a part may come until then.
            if (!isDecided(contest, end, nowMillis, reached == nanos ? lacks : null)) {
                reached = Math.min(reached, end - 1);
            } else if (reached == nanos) {
                open.remove(end);
                contest.parts.forEach(part -> settle(part.tap, part.run));
            }
        }
        return open.isEmpty() ? nanos : Math.min(nanos, open.firstKey() - 1);
    }

    /** It gives up on taps only if it has {@code lacks} to note them in. */
    private boolean isDecided(Contest contest, long end, long nowMillis, @Nullable List<Lack> lacks) {
        if (contest.parts.stream().anyMatch(part -> part.isAsked) && nowMillis - contest.askedMillis < REPEAT_MILLIS) {
            return false;
        }
        Map<Contest.Part, Message.Ask> asks = contest.questions(topK.wanted(), end);
        contest.parts.forEach(part -> part.isAsked = asks.containsKey(part));
        contest.askedMillis = nowMillis;
        contest.firstAskedMillis = contest.firstAskedMillis == 0 ? nowMillis : contest.firstAskedMillis;
        long waited = nowMillis - contest.firstAskedMillis;
        if (lacks != null && waited >= waitMillis) {
            asks.keySet().forEach(part -> lacks.add(new Lack(part.tap, end - 1, end, true)));
            return true;
        }
        if (lacks != null && waited >= GONE_MILLIS && asks.keySet().stream().allMatch(part -> part.isGone)) {
            for (Contest.Part part : asks.keySet()) {
                lacks.add(new Lack(part.tap, end - 1, end, false));
                part.border = Message.Offer.NOTHING;
                part.isAsked = false;
            }
            return asks.isEmpty();
        }
        asks.forEach((part, ask) -> outlet.reply(part.tap, new Message(plan, part.run, ask)));
        return asks.isEmpty();
    }

    private void settle(int tap, long run) {
        if (waitMillis == Gate.FOR_EVER) {
            long upTo = open.values().stream()
                    .flatMap(contest -> contest.parts.stream())
                    .filter(part -> part.tap == tap && part.run == run)
                    .mapToLong(part -> part.first)
                    .findFirst()
                    .orElse(taps.get(tap).next(run, 0));
            outlet.reply(tap, new Message(plan, run, new Message.Settled(upTo)));
        }
    }
}
