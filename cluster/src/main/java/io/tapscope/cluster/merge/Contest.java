package io.tapscope.cluster.merge;

import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.cluster.TopK;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which groups of one window can be among the largest, and has each tap send those. What the taps have
 * offered bounds a group's total from below, and their borders bound it from above. As in Cao and Wang's TPUT, a quota
 * first rules out all groups that no tap has offered, and the taps are then asked for the candidates by key.
 */
final class Contest {
    /** With so many offered, quotas have failed anyway, and all rows are asked for instead of being tracked. */
    private static final int MOST_KEYS = 100_000;

    private static final int MOST_ASKED_BYTES = 512 << 10;

    final List<Part> parts = new ArrayList<>();
    private final Map<String, Long> totals = new HashMap<>();
    private boolean wantsAll;

    // The times of the wall clock mean nothing after a restart.
    transient long firstAskedMillis;
    transient long askedMillis;

    /** What one run of a tap has for the window. */
    static final class Part {
        final int tap;
        final long run;
        final long first;
        private final Set<String> known = new HashSet<>();
        private long[] places = {};
        long border = Message.Offer.MORE_FOLLOWS;
        transient boolean isAsked;
        transient boolean isGone;

        Part(int tap, long run, long first) {
            this.tap = tap;
            this.run = run;
            this.first = first;
        }
    }

    @Nullable
    Part find(int tap, long run, long first) {
        return parts.stream()
                .filter(part -> part.tap == tap && part.run == run && part.first == first)
                .findFirst()
                .orElse(null);
    }

    /** Counts an offered row, and says whether it is new. */
    boolean add(Part part, int place, long row, TopK topK) {
        int word = place / Long.SIZE;
        if (word >= part.places.length) {
            part.places = Arrays.copyOf(part.places, Math.max(word + 1, 2 * part.places.length));
        }
        if ((part.places[word] & 1L << place) != 0) {
            return false;
        }
        part.places[word] |= 1L << place;
        if (!wantsAll) {
            String key = topK.keyOf(row);
            part.known.add(key);
            wantsAll = totals.merge(key, topK.valueOf(row), Contest::plus) >= Long.MAX_VALUE - 1
                    || totals.size() > MOST_KEYS;
        }
        return true;
    }

    /** After the rows of an offer. */
    void close(Part part, Message.Offer offer) {
        part.border = Math.min(part.border, offer.border());
        part.known.addAll(offer.answered());
        part.isAsked &= offer.border() == Message.Offer.MORE_FOLLOWS;
        if (wantsAll) {
            totals.clear();
            parts.forEach(each -> each.known.clear());
        }
    }

    /** What each part must still be asked. If there is nothing, the largest groups have all their rows. */
    Map<Part, Message.Ask> questions(int wanted, long windowEndNanos) {
        List<Part> holding = parts.stream()
                .filter(part -> part.border != Message.Offer.NOTHING)
                .toList();
        long least = totals.size() < wanted
                ? 0
                : totals.values().stream()
                        .sorted(Comparator.reverseOrder())
                        .skip(wanted - 1L)
                        .findFirst()
                        .orElseThrow();
        Map<Part, Message.Ask> asks = new LinkedHashMap<>();
        if (holding.stream().anyMatch(part -> part.border == Message.Offer.MORE_FOLLOWS)) {
            holding.stream()
                    .filter(part -> part.border == Message.Offer.MORE_FOLLOWS)
                    .forEach(part ->
                            asks.put(part, new Message.Ask(part.first, windowEndNanos, Long.MAX_VALUE, List.of())));
        } else if (mostHeld(holding, null) >= least) {
            // Half of an equal share leaves fewer candidates for the last round.
            long quota = least == 0 ? Message.Offer.NOTHING : (least - 1) / 2 / holding.size();
            holding.stream()
                    .filter(part -> part.border > quota)
                    .forEach(part -> asks.put(part, new Message.Ask(part.first, windowEndNanos, quota, List.of())));
        } else {
            List<String> candidates = totals.entrySet().stream()
                    .filter(total -> plus(total.getValue(), mostHeld(holding, total.getKey())) >= least)
                    .map(Map.Entry::getKey)
                    .toList();
            for (Part part : holding) {
                List<String> keys = candidates.stream()
                        .filter(key -> !part.known.contains(key))
                        .toList();
                if (!keys.isEmpty()) {
                    asks.put(part, ask(part, windowEndNanos, keys));
                }
            }
        }
        return asks;
    }

    /** Too many keys would not fit a record, and cost more than the rows that they save. */
    private static Message.Ask ask(Part part, long windowEndNanos, List<String> keys) {
        return keys.stream().mapToLong(key -> key.length() + Long.BYTES).sum() > MOST_ASKED_BYTES
                ? new Message.Ask(part.first, windowEndNanos, Message.Offer.NOTHING, List.of())
                : new Message.Ask(part.first, windowEndNanos, part.border, keys);
    }

    /** The most that taps can be holding back for a key or, if that is null, for one that none has offered. */
    private static long mostHeld(List<Part> holding, @Nullable String key) {
        return holding.stream()
                .filter(part -> key == null || !part.known.contains(key))
                .mapToLong(part -> part.border)
                .reduce(0, Contest::plus);
    }

    private static long plus(long left, long right) {
        return left + right < 0 ? Long.MAX_VALUE : left + right;
    }
}
