package io.tapscope.cluster.merge;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The parameters' values in the cluster, which are those that most taps have. */
final class Vote {
    /** Taps hear of a change at slightly different times. */
    private static final long TOLERANCE_NANOS = 5_000_000_000L;

    private final Map<Integer, Long> differingSince = new HashMap<>();
    private Map<String, String> values = Map.of();

    Map<String, String> values() {
        return values;
    }

    /** Settles the values between two times, and returns the taps that have long had others. A tie changes nothing. */
    List<Lack> hold(List<Tap> taps, long fromNanos, long toNanos) {
        Map<Map<String, String>, Integer> votes = new LinkedHashMap<>(Map.of(values, 0));
        List<Tap> voters = taps.stream()
                .filter(tap -> tap.clockNanos() >= toNanos && tap.valuesAt(fromNanos) != null)
                .toList();
        voters.forEach(tap -> votes.merge(requireNonNull(tap.valuesAt(fromNanos)), 1, Integer::sum));
        values = Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
        List<Lack> lacks = new ArrayList<>();
        for (Tap tap : voters) {
            if (values.equals(tap.valuesAt(fromNanos))) {
                differingSince.remove(tap.number());
            } else if (toNanos - differingSince.computeIfAbsent(tap.number(), _ -> fromNanos) > TOLERANCE_NANOS) {
                lacks.add(new Lack(tap.number(), fromNanos, toNanos, false));
            }
        }
        return lacks;
    }
}
