package io.tapscope.capture.field;

/** Loads one field for a whole batch. */
interface ColumnLoader {
    void load(PacketBatch batch, long[][] lanes);
}
