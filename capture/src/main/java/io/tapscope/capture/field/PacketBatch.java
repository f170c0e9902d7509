package io.tapscope.capture.field;

import io.tapscope.capture.decode.Deepest;
import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.decode.IpLayers;
import io.tapscope.capture.decode.Label;
import io.tapscope.capture.decode.Layers;
import io.tapscope.capture.decode.Tunnels;
import io.tapscope.registry.tuple.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packets where they arrived, with their fields as columns. A column is loaded when a node first asks for it, and the
 * other nodes on the thread then share it. NULL is -1 in a number, 0 in an address's family and -1 in a string's
 * length.
 */
public final class PacketBatch implements Batch {
    public static final byte INBOUND = 1;
    public static final byte OUTBOUND = 2;
    private static final int[] NO_SELECTION = {};

    /** Never negative. */
    public final long[] timestampNanos = new long[CAPACITY];

    /** Like {@link #direction}, valid only if {@link #interfaces} is not empty. */
    public final int[] interfaceIndex = new int[CAPACITY];

    public final byte[] direction = new byte[CAPACITY];
    public List<Label> interfaces = List.of();

    /** Added to a frame's address, this gives its position. */
    public long positionBias;

    private final Layers outer = new Layers();
    private final @Nullable LoadedColumn[] columns = new LoadedColumn[Fields.count()];
    private @Nullable Tunnels tunnels;
    private @Nullable Deepest deepest;
    private long generation;
    private long deepestGeneration = -1;
    private long tunnelsGeneration = -1;
    private int from;
    private int to;
    private boolean mayBeLate;

    private static final class LoadedColumn {
        final ColumnLoader loader;
        final long[][] lanes;
        long generation = -1;
        long partlyLoadedGeneration = -1;

        LoadedColumn(Field field) {
            loader = field.origin() instanceof Origin.Located located
                    ? new LocatedLoader(field, located.locations())
                    : new DerivedLoader(field);
            lanes = new long[field.column().type().lanes()][CAPACITY];
        }
    }

    /** For a source to fill, before it calls {@link #filled}. */
    public Frames frames() {
        return outer.frames();
    }

    public void filled(int count) {
        outer.frames().count = count;
        outer.forget();
        generation++;
        from = 0;
        to = count;
        mayBeLate = false;
    }

    /** Fills this batch with some packets of another, which stay where they are. */
    public PacketBatch gather(PacketBatch other, int[] indexes, int count) {
        Frames frames = frames();
        Frames source = other.frames();
        for (int n = 0; n < count; n++) {
            int i = indexes[n];
            frames.address[n] = source.address[i];
            frames.capturedLength[n] = source.capturedLength[i];
            frames.wireLength[n] = source.wireLength[i];
            frames.linkType[n] = source.linkType[i];
            timestampNanos[n] = other.timestampNanos[i];
            interfaceIndex[n] = other.interfaceIndex[i];
            direction[n] = other.direction[i];
        }
        interfaces = other.interfaces;
        positionBias = other.positionBias;
        filled(count);
        mayBeLate = other.mayBeLate;
        return this;
    }

    /** Shows nodes only some of the packets. */
    public PacketBatch part(int first, int end) {
        from = first;
        to = end;
        return this;
    }

    /** The same, from a source that cannot promise that they are on time. */
    public PacketBatch unscheduledPart(int first, int end) {
        mayBeLate = true;
        return part(first, end);
    }

    @Override
    public int from() {
        return from;
    }

    @Override
    public int to() {
        return to;
    }

    @Override
    public int size() {
        return to - from;
    }

    @Override
    public boolean mayBeLate() {
        return mayBeLate;
    }

    /** The lanes of a field, for all packets. */
    public long[][] column(int fieldId) {
        return column(fieldId, NO_SELECTION, CAPACITY);
    }

    /** The lanes of a field, for at least the selected packets. */
    public long[][] column(int fieldId, int[] selection, int count) {
        LoadedColumn column = columns[fieldId];
        if (column == null) {
            column = new LoadedColumn(Fields.byId(fieldId));
            columns[fieldId] = column;
        }
        if (column.generation != generation) {
            // A second request shows that the column is shared, and then one whole load is cheaper.
            boolean few = count < outer.frames().count / 2 && column.partlyLoadedGeneration != generation;
            if (few && column.loader.loadSome(this, column.lanes, selection, count)) {
                column.partlyLoadedGeneration = generation;
            } else {
                column.loader.load(this, column.lanes);
                column.generation = generation;
            }
        }
        return column.lanes;
    }

    /** Of the packets from {@code first} up to {@code end}. */
    public long wireBytes(int first, int end) {
        int[] lengths = outer.frames().wireLength;
        long bytes = 0;
        for (int i = first; i < end; i++) {
            bytes += Integer.toUnsignedLong(lengths[i]);
        }
        return bytes;
    }

    public IpLayers ip() {
        return outer.ip();
    }

    public Layers layers(Depth depth) {
        return switch (depth) {
            case OUTER -> outer;
            case INNER -> tunnels().inner();
            case DEEPEST -> deepest();
        };
    }

    /** Whether it has ever been asked for the inside of more tunnels than it opens. */
    public boolean hasCutTunnelsShort() {
        return (tunnels != null && tunnels.hasCutShort()) || (deepest != null && deepest.hasCutShort());
    }

    private Layers deepest() {
        if (deepest == null) {
            deepest = new Deepest();
        }
        if (deepestGeneration != generation) {
            deepest.decode(outer);
            deepestGeneration = generation;
        }
        return deepest.layers();
    }

    Tunnels tunnels() {
        if (tunnels == null) {
            tunnels = new Tunnels(true);
        }
        if (tunnelsGeneration != generation) {
            tunnels.decode(outer);
            tunnelsGeneration = generation;
        }
        return tunnels;
    }
}
