package io.tapscope.lowlevel.shared;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Some nodes, listed under the bits of their predicates. */
final class Audience<T> {
    /** The bits that have a node. */
    final long[] predicates;

    private final List<List<T>> byPredicate = new ArrayList<>();

    Audience(SharedCode code) {
        predicates = new long[code.words()];
        byPredicate.addAll(Collections.nCopies(code.predicates(), List.of()));
    }

    void add(int predicate, T node) {
        if (byPredicate.get(predicate).isEmpty()) {
            byPredicate.set(predicate, new ArrayList<>());
        }
        byPredicate.get(predicate).add(node);
        predicates[predicate / Long.SIZE] |= 1L << predicate;
    }

    List<T> of(int word, int bit) {
        return byPredicate.get(word * Long.SIZE + bit);
    }
}
