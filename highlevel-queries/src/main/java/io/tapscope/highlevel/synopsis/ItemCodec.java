package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.type.Type;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.datasketches.common.ArrayOfItemsSerDe;

/** The byte form of items, for DataSketches. */
final class ItemCodec extends ArrayOfItemsSerDe<Item> {
    private final Type type;

    ItemCodec(Type type) {
        this.type = type;
    }

    @Override
    public byte[] serializeToByteArray(Item item) {
        return serializeToByteArray(new Item[] {item});
    }

    @Override
    public byte[] serializeToByteArray(Item[] items) {
        ByteBuffer bytes = ByteBuffer.allocate(sizeOf(items));
        for (Item item : items) {
            item.write(bytes, type);
        }
        return bytes.array();
    }

    @Override
    public Item[] deserializeFromMemorySegment(MemorySegment segment, long offset, int count) {
        ByteBuffer bytes = segment.asSlice(offset).asByteBuffer();
        Item[] items = new Item[count];
        Arrays.setAll(items, _ -> Item.read(bytes, type));
        return items;
    }

    @Override
    public int sizeOf(Item item) {
        return item.savedBytes(type);
    }

    @Override
    public int sizeOf(MemorySegment segment, long offset, int count) {
        return sizeOf(deserializeFromMemorySegment(segment, offset, count));
    }

    @Override
    public String toString(Item item) {
        return item.toString();
    }

    @Override
    public Class<Item> getClassOfT() {
        return Item.class;
    }
}
