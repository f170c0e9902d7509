package io.tapscope.registry.cluster;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A tap's side of a top-k. It offers the largest groups of each window, and holds the others until the cluster has
 * asked for those that it needs. What it cannot hold any longer it sends in full, so the result is exact either way.
 */
public final class Quotas implements AutoCloseable {
    /** A key that is large overall is seldom further down than this on every tap. */
    private static final int OFFERED_PER_WANTED = 2;

    /** What a window counts for besides its rows, so that there are never too many to search. */
    private static final int BYTES_PER_WINDOW = 16 << 10;

    private final TopK topK;
    private final Outlet outlet;
    private final Allocator memory = new Allocator(Budget.unlimited());
    private final BlockReader reader;
    private final BlockWriter writer;
    private final Deque<Part> held = new ArrayDeque<>();
    private @Nullable Part open;
    private long heldBytes;
    private long clockNanos;

    @FunctionalInterface
    public interface Outlet {
        void send(Message message) throws IOException;
    }

    /** The rows of one window that have not been sent. */
    private static final class Part {
        final Message start;
        final long position;
        final long first;
        final long windowEndNanos;
        final List<Message.Rows> blocks = new ArrayList<>();
        final BitSet sent = new BitSet();
        long end;
        boolean sendsAll;

        Part(Message start, Message.Rows rows, long position) {
            this.start = start;
            this.position = position;
            first = rows.first();
            windowEndNanos = rows.windowEndNanos();
        }

        Message message(Message.Body body) {
            return new Message(start.plan(), start.run(), body);
        }
    }

    public Quotas(TopK topK, Outlet outlet) {
        this.topK = topK;
        this.outlet = outlet;
        reader = new BlockReader(topK.schema(), memory);
        writer = new BlockWriter(topK.schema(), memory);
    }

    /** Takes the query's next message, which has this position among them. */
    public void accept(Message message, long position) throws IOException {
        if (!(message.body() instanceof Message.Rows rows)) {
            offerOpen();
            clockNanos = Math.max(clockNanos, ((Message.Beat) message.body()).clockNanos());
            outlet.send(message);
            return;
        }
        Part part = open;
        if (part == null
                || part.start.run() != message.run()
                || part.end != rows.first()
                || part.windowEndNanos != rows.windowEndNanos()) {
            offerOpen();
            part = new Part(message, rows, position);
            open = part;
        }
        part.blocks.add(rows);
        part.end = rows.first() + rows.count();
        heldBytes += rows.block().length;
        if (part.sendsAll) {
            releaseOpen(part);
        }
    }

    /** Takes what the cluster has written to this tap. */
    public void answer(Message message) throws IOException {
        boolean isKnown = false;
        for (Part part : List.copyOf(held)) {
            if (part.start.run() != message.run() || part.start.plan() != message.plan()) {
                continue;
            }
            if (message.body() instanceof Message.Settled settled && part.end <= settled.upTo()) {
                forget(part);
            } else if (message.body() instanceof Message.Ask ask && ask.part() == part.first) {
                isKnown = true;
                offer(part, ask.quota(), ask.keys());
            }
        }
        // After a restart, it may be asked about a window that it has not come to again.
        if (!isKnown && message.body() instanceof Message.Ask ask && ask.windowEndNanos() <= clockNanos) {
            outlet.send(new Message(message.plan(), message.run(), new Message.Gone(ask.part(), ask.windowEndNanos())));
        }
    }

    public long heldBytes() {
        return heldBytes;
    }

    /** How many windows the cluster can ask about. */
    public int heldWindows() {
        return held.size();
    }

    /** The position of the first message that it would need again after a restart, or {@code next} if none. */
    public long neededFrom(long next) {
        return !held.isEmpty() ? held.getFirst().position : open != null ? open.position : next;
    }

    /** Sends the oldest windows in full, until it holds no more than this. */
    public void releaseDownTo(long bytes) throws IOException {
        while (heldBytes > bytes && !held.isEmpty()) {
            offer(held.getFirst(), Message.Offer.NOTHING, List.of());
        }
        if (heldBytes > bytes && open != null) {
            releaseOpen(open);
        }
    }

    @Override
    public void close() {
        memory.close();
    }

    private void releaseOpen(Part part) throws IOException {
        part.sendsAll = true;
        offer(part, Message.Offer.NOTHING, List.of());
        drop(part);
    }

    private void offerOpen() throws IOException {
        Part part = open;
        if (part != null) {
            open = null;
            held.add(part);
            heldBytes += BYTES_PER_WINDOW;
            offer(part, part.sendsAll ? Message.Offer.NOTHING : firstQuota(part), List.of());
        }
    }

    private long firstQuota(Part part) {
        int offered = OFFERED_PER_WANTED * topK.wanted();
        PriorityQueue<Long> largest = new PriorityQueue<>();
        for (Message.Rows rows : part.blocks) {
            reader.forEachRow(rows.block(), (_, row) -> {
                if (largest.size() <= offered || topK.valueOf(row) > largest.element()) {
                    largest.add(topK.valueOf(row));
                }
                if (largest.size() > offered + 1) {
                    largest.remove();
                }
            });
        }
        return largest.size() > offered ? largest.element() : Message.Offer.NOTHING;
    }

    private void offer(Part part, long quota, List<String> keys) throws IOException {
        Set<String> asked = Set.copyOf(keys);
        List<Long> places = new ArrayList<>();
        long[] border = {Message.Offer.NOTHING};
        for (Message.Rows rows : part.blocks) {
            if (writer.isFull()) {
                send(part, Message.Offer.MORE_FOLLOWS, places, List.of());
            }
            reader.forEachRow(rows.block(), (inBlock, row) -> {
                int place = (int) (rows.first() - part.first) + inBlock;
                if (part.sent.get(place)) {
                    return;
                }
                if (topK.valueOf(row) > quota || (!asked.isEmpty() && asked.contains(topK.keyOf(row)))) {
                    part.sent.set(place);
                    places.add((long) place);
                    writer.add(row);
                } else {
                    border[0] = Math.max(border[0], topK.valueOf(row));
                }
            });
        }
        boolean isWhole = !part.equals(open);
        send(part, isWhole ? border[0] : Message.Offer.MORE_FOLLOWS, places, keys);
        if (isWhole && border[0] == Message.Offer.NOTHING) {
            forget(part);
        }
    }

    private void send(Part part, long border, List<Long> places, List<String> answered) throws IOException {
        outlet.send(part.message(new Message.Offer(
                part.first, part.end, part.windowEndNanos, border, List.copyOf(places), writer.take(), answered)));
        places.clear();
    }

    private void forget(Part part) {
        held.remove(part);
        heldBytes -= BYTES_PER_WINDOW;
        drop(part);
    }

    private void drop(Part part) {
        part.blocks.forEach(rows -> heldBytes -= rows.block().length);
        part.blocks.clear();
    }
}
