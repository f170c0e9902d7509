package io.tapscope.capture.field;

/** Loads one field of a batch. */
interface ColumnLoader {
    void load(PacketBatch batch, long[][] lanes);

    /** Loads only the selected packets, or returns false if that is no quicker than loading all. */
    default boolean loadSome(PacketBatch batch, long[][] lanes, int[] selection, int count) {
        return false;
    }
}
