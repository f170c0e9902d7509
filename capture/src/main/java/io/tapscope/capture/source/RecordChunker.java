package io.tapscope.capture.source;

import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.capture.feed.Lines;
import io.tapscope.capture.feed.TextFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Joins records into chunks of lines. Each is judged on its own, since a reader may start anywhere in a log, and no bad
 * record may spoil those behind it.
 */
final class RecordChunker implements Chunker {
    private static final Pattern LINE = Pattern.compile("line (\\d+)");

    private final RecordSupply supply;
    private final Supplier<FeedSchema> feed;
    private final Input input;
    private final BadLines faults;
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();
    private @Nullable TextFormat json;
    private @Nullable TextFormat csv;
    private long line = 1;
    private boolean failed;

    RecordChunker(RecordSupply supply, int number, Supplier<FeedSchema> feed, BadLines faults) {
        this.supply = supply;
        this.feed = feed;
        this.faults = faults;
        input = new Input("topic " + supply.name(), number, null, InputStream::nullInputStream, true, feed);
    }

    /** Gives the records that are at hand, whatever is wanted. */
    @Override
    public @Nullable Chunk next(ChunkBuffer buffer, int wantedBytes) {
        if (supply.peek() == null) {
            await();
        }
        text.reset();
        List<RecordSupply.Entry> entries = new ArrayList<>();
        TextFormat format = null;
        for (var entry = supply.peek(); entry != null; entry = supply.peek()) {
            byte[] record = asLine(entry.text());
            TextFormat own = formatOf(record);
            if ((format != null && !own.equals(format)) || text.size() >= PacketSources.CHUNK_BYTES) {
                break;
            }
            supply.take();
            String fault = faultOf(record, own);
            if (fault != null) {
                faults.add(input.name(), positionOf(line), placeOf(entry) + ": " + fault);
            } else {
                format = own;
                text.writeBytes(record);
                entries.add(entry);
            }
        }
        return format == null ? null : chunkOf(entries, format);
    }

    @Override
    public boolean hasEnded() {
        return failed || supply.hasEnded();
    }

    /** While the log cannot be read, silence says nothing about its records. */
    @Override
    public boolean isWithinRecord() {
        return supply.trouble() != null;
    }

    @Override
    public List<InputProblem> problems() {
        List<InputProblem> problems = new ArrayList<>(faults.problems());
        String trouble = supply.trouble();
        if (trouble != null) {
            problems.add(new InputProblem(input.name(), -1, trouble, false));
        }
        return problems;
    }

    @Override
    public void close() {
        supply.close();
    }

    private void await() {
        try {
            supply.await(loss -> faults.add(input.name(), -1, loss));
        } catch (IOException unreadable) {
            faults.add(input.name(), -1, "cannot be read further: " + unreadable.getMessage());
            failed = true;
        }
    }

    private Chunk chunkOf(List<RecordSupply.Entry> entries, TextFormat format) {
        long first = line;
        line += entries.size();
        Faults placed = (name, order, cause) -> {
            Matcher start = LINE.matcher(cause);
            String told = start.lookingAt()
                    ? placeOf(entries.get((int) (Long.parseLong(start.group(1)) - first)))
                            + cause.substring(start.end())
                    : cause;
            faults.add(name, order, told);
        };
        Lines lines = new Lines(text.toByteArray(), 0, text.size(), first);
        return new TextChunk(input, feed.get(), format, lines, System.currentTimeMillis() * 1_000_000, placed);
    }

    private TextFormat formatOf(byte[] record) {
        if (json == null || csv == null) {
            json = TextFormat.json(feed.get());
            csv = TextFormat.plainCsv(feed.get());
        }
        int first = 0;
        while (record[first] == ' ' || record[first] == '\t') {
            first++;
        }
        return record[first] == '{' ? json : csv;
    }

    private long positionOf(long number) {
        return (long) input.number() << Framer.OFFSET_BITS | number;
    }

    /** With one line feed at its end, whether or not its writer put one there. */
    private static byte[] asLine(byte[] record) {
        int length = record.length;
        while (length > 0 && (record[length - 1] == '\n' || record[length - 1] == '\r')) {
            length--;
        }
        byte[] ended = Arrays.copyOf(record, length + 1);
        ended[length] = '\n';
        return ended;
    }

    private static @Nullable String faultOf(byte[] record, TextFormat format) {
        if (record.length > TextFormat.MAX_RECORD_BYTES) {
            return "this record is over 1 MiB long";
        }
        if (Lines.count(record, 0, record.length) > 1) {
            return "this record has a line break; write each row on one line, as a record of its own";
        }
        return format.lastEnd(record, 0, record.length) < record.length ? "a quote is never closed" : null;
    }

    private static String placeOf(RecordSupply.Entry entry) {
        return "partition " + entry.partition() + ", offset " + entry.offset();
    }
}
