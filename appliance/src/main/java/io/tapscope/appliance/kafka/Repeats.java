package io.tapscope.appliance.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * Tells which records a sink has sent before. Only those with its header count, since any key can look like a sink's.
 */
public final class Repeats {
    private static final String HEADER = "tapscope-row";
    /** Each run is a new sender. Those that have been silent for longest are forgotten. */
    private static final int MOST_SENDERS = 1000;

    private final SequencedMap<String, Mark> latest;

    /** After a power cut a journal gives positions out again, and only the later clock shows that the rows are new. */
    record Mark(long position, long clockNanos) {}

    /** The header for a row, which the query gave at this time of its stream. */
    public static List<Header> headersOf(String sink, long position, long clockNanos) {
        byte[] name = sink.getBytes(US_ASCII);
        ByteBuffer value = ByteBuffer.allocate(2 * Long.BYTES + name.length);
        return List.of(new RecordHeader(
                HEADER, value.putLong(position).putLong(clockNanos).put(name).array()));
    }

    Repeats(Map<String, Mark> saved) {
        latest = new LinkedHashMap<>(saved);
    }

    boolean isRepeat(ConsumerRecord<?, ?> record) {
        Map.Entry<String, Mark> row = rowOf(record);
        Mark last = row == null ? null : latest.get(row.getKey());
        return row != null
                && last != null
                && row.getValue().position <= last.position
                && row.getValue().clockNanos <= last.clockNanos;
    }

    /** For each record that is taken as a row. */
    void note(ConsumerRecord<?, ?> record) {
        Map.Entry<String, Mark> row = rowOf(record);
        if (row != null) {
            latest.putLast(row.getKey(), row.getValue());
            if (latest.size() > MOST_SENDERS) {
                latest.pollFirstEntry();
            }
        }
    }

    Map<String, Mark> marks() {
        return new LinkedHashMap<>(latest);
    }

    /** Its sender has the partition in its name, since only there are records in order. */
    private static Map.@Nullable Entry<String, Mark> rowOf(ConsumerRecord<?, ?> record) {
        Header header = record.headers().lastHeader(HEADER);
        if (header == null || header.value() == null || header.value().length < 2 * Long.BYTES) {
            return null;
        }
        ByteBuffer value = ByteBuffer.wrap(header.value());
        Mark mark = new Mark(value.getLong(), value.getLong());
        return Map.entry(record.partition() + "/" + US_ASCII.decode(value), mark);
    }
}
