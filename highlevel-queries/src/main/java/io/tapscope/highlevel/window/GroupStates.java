package io.tapscope.highlevel.window;

import io.tapscope.registry.memory.StringArena;
import java.util.List;

/** For each of some {@link KeyedRows}, the merge of states that come and go. It keeps the size of each key. */
interface GroupStates {
    /** How many of a key's words are its own, with the size. */
    int WORDS = 4;

    /** As in {@link Changes}. */
    boolean change(int group, long row, long times);

    /** Writes the keys of a group that is not empty, and the merge of its states, which may take new strings. */
    void writeTotal(int group, long total, StringArena strings);

    /** Its state, besides the groups. */
    List<Store> stores();
}
