package io.tapscope.capture.source;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** The faults of a feed: a few in full, and the number of the others. Any thread may add and read. */
final class BadLines implements Faults {
    private static final int MOST_SHOWN = 10;

    /** By the line at which their chunk starts, so that those shown do not depend on the threads. */
    private final TreeMap<Long, InputProblem> shown = new TreeMap<>();

    private final boolean keepsLatest;
    private long hidden;
    private String lastInput = "";

    /** An input with no end {@code keepsLatest}, so that whoever asks from time to time hears of new faults. */
    BadLines(boolean keepsLatest) {
        this.keepsLatest = keepsLatest;
    }

    @Override
    public synchronized void add(String input, long order, String cause) {
        long key = keepsLatest ? -(hidden + shown.size()) : order;
        while (shown.containsKey(key)) {
            key++;
        }
        shown.put(key, new InputProblem(input, -1, cause, true));
        if (shown.size() > MOST_SHOWN) {
            shown.pollLastEntry();
            hidden++;
            lastInput = input;
        }
    }

    synchronized List<InputProblem> problems() {
        List<InputProblem> problems =
                new ArrayList<>(keepsLatest ? shown.reversed().values() : shown.values());
        if (hidden > 0) {
            problems.add(new InputProblem(lastInput, -1, "more lines with faults are left out: " + hidden, true));
        }
        return problems;
    }
}
