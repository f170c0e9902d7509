package io.tapscope.protocols.state;

import static java.util.Objects.requireNonNull;

import io.tapscope.registry.memory.Allocator;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Values that are forgotten when nobody has used them for a while, or when they take too much room. */
public final class Recent<K extends Comparable<K>, V> {
    private static final int ENTRY_BYTES = 200;
    private static final long MOST_BYTES = 64 << 20;

    private final LinkedHashMap<K, Used<V>> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final Allocator allocator;
    private final long seconds;
    private final Loss<V> loss;
    private long bytes;
    private long now;

    @FunctionalInterface
    public interface Loss<V> {
        void forgotten(V value, boolean forRoom);
    }

    private record Used<V>(V value, long second, long bytes) {}

    /** Keys must be comparable, so that a sender who makes them collide gains little. */
    public Recent(Allocator allocator, long seconds, Loss<V> loss) {
        this.allocator = allocator;
        this.seconds = seconds;
        this.loss = loss;
    }

    public @Nullable V get(K key) {
        Used<V> used = entries.get(key);
        if (used != null && used.second != now) {
            entries.put(key, new Used<>(used.value, now, used.bytes));
        }
        return used == null ? null : used.value;
    }

    /** A value that has grown is put again. */
    public void put(K key, V value, long valueBytes) {
        remove(key);
        while (!entries.isEmpty() && bytes + valueBytes > Math.min(MOST_BYTES, allocator.limitBytes() / 16)) {
            forgetOldest(true);
        }
        entries.put(key, new Used<>(value, now, ENTRY_BYTES + valueBytes));
        charge(ENTRY_BYTES + valueBytes);
    }

    public @Nullable V remove(K key) {
        Used<V> used = entries.remove(key);
        charge(used == null ? 0 : -used.bytes);
        return used == null ? null : used.value;
    }

    public void advance(long second) {
        now = Math.max(now, second);
        while (!entries.isEmpty() && entries.firstEntry().getValue().second + seconds < now) {
            forgetOldest(false);
        }
    }

    public void finish() {
        advance(Long.MAX_VALUE);
        now = 0;
    }

    private void forgetOldest(boolean forRoom) {
        loss.forgotten(requireNonNull(remove(entries.firstEntry().getKey())), forRoom);
    }

    private void charge(long more) {
        bytes += more;
        allocator.chargeHeap(more);
    }
}
