package io.tapscope.highlevel.mining.model;

import java.util.List;

/** For lists that run in parallel, with a place for each series. */
public final class Lists {
    private Lists() {}

    /** Removes the places that are marked in one pass, and keeps the order of the others. */
    public static <T> void remove(List<T> list, boolean[] gone) {
        int kept = 0;
        for (int i = 0; i < list.size(); i++) {
            if (!gone[i]) {
                list.set(kept++, list.get(i));
            }
        }
        list.subList(kept, list.size()).clear();
    }
}
