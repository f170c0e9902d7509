package io.tapscope.registry.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.registry.node.Parameters;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The bytes of a {@link Message}: a byte each for the version and the kind, the plan, the run, and the components of
 * its body in their order. A number is 8 big-endian bytes. A list or a string of bytes follows its length.
 */
public final class MessageFormat {
    public static final int VERSION = 1;
    private static final List<Class<?>> KINDS = List.of(
            Message.Rows.class,
            Message.Beat.class,
            Message.Offer.class,
            Message.Ask.class,
            Message.Gone.class,
            Message.Settled.class);

    private MessageFormat() {}

    public static byte[] encode(Message message) {
        Writer out = new Writer();
        out.bytes.write(VERSION);
        out.bytes.write(KINDS.indexOf(message.body().getClass()));
        out.numbers(message.plan(), message.run());
        switch (message.body()) {
            case Message.Rows rows ->
                out.numbers(rows.port(), rows.first(), rows.count(), rows.windowEndNanos())
                        .string(rows.block());
            case Message.Beat beat ->
                out.numbers(beat.clockNanos(), beat.sinceNanos())
                        .list(beat.counts(), out::numbers)
                        .list(
                                beat.values().values().entrySet(),
                                value -> out.string(value.getKey().getBytes(UTF_8))
                                        .string(value.getValue().getBytes(UTF_8)));
            case Message.Offer offer ->
                out.numbers(offer.part(), offer.end(), offer.windowEndNanos(), offer.border())
                        .list(offer.places(), out::numbers)
                        .string(offer.block())
                        .list(offer.answered(), out::key);
            case Message.Ask ask ->
                out.numbers(ask.part(), ask.windowEndNanos(), ask.quota()).list(ask.keys(), out::key);
            case Message.Gone gone -> out.numbers(gone.part(), gone.windowEndNanos());
            case Message.Settled settled -> out.numbers(settled.upTo());
        }
        return out.bytes.toByteArray();
    }

    /** Throws an {@link IllegalArgumentException} if the bytes are no message of this version. */
    public static Message decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            int version = in.get();
            if (version != VERSION) {
                throw new IllegalArgumentException("its format has the version " + version + ", not " + VERSION);
            }
            int kind = in.get();
            return new Message(in.getLong(), in.getLong(), body(kind, in));
        } catch (BufferUnderflowException | ArithmeticException cut) {
            throw new IllegalArgumentException("it is damaged", cut);
        }
    }

    /** The clock of a heartbeat, and 0 for any other bytes. */
    public static long clockOf(byte[] bytes) {
        int body = 2 + 2 * Long.BYTES;
        return bytes.length >= body + Long.BYTES && bytes[0] == VERSION && bytes[1] == KINDS.indexOf(Message.Beat.class)
                ? ByteBuffer.wrap(bytes).getLong(body)
                : 0;
    }

    private static Message.Body body(int kind, ByteBuffer in) {
        return switch (kind) {
            case 0 ->
                new Message.Rows(
                        Math.toIntExact(in.getLong()),
                        in.getLong(),
                        Math.toIntExact(in.getLong()),
                        in.getLong(),
                        string(in));
            case 1 -> new Message.Beat(in.getLong(), in.getLong(), list(in, in::getLong), values(in));
            case 2 ->
                new Message.Offer(
                        in.getLong(),
                        in.getLong(),
                        in.getLong(),
                        in.getLong(),
                        list(in, in::getLong),
                        string(in),
                        keys(in));
            case 3 -> new Message.Ask(in.getLong(), in.getLong(), in.getLong(), keys(in));
            case 4 -> new Message.Gone(in.getLong(), in.getLong());
            case 5 -> new Message.Settled(in.getLong());
            default -> throw new IllegalArgumentException("it is of an unknown kind");
        };
    }

    private static Parameters values(ByteBuffer in) {
        Map<String, String> values = new HashMap<>();
        for (int left = length(in); left > 0; left--) {
            values.put(new String(string(in), UTF_8), new String(string(in), UTF_8));
        }
        return new Parameters(values);
    }

    private static List<String> keys(ByteBuffer in) {
        return list(in, () -> new String(string(in), ISO_8859_1));
    }

    private static <T> List<T> list(ByteBuffer in, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (int left = length(in); left > 0; left--) {
            items.add(item.get());
        }
        return items;
    }

    private static byte[] string(ByteBuffer in) {
        byte[] bytes = new byte[length(in)];
        in.get(bytes);
        return bytes;
    }

    private static int length(ByteBuffer in) {
        long length = in.getLong();
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return (int) length;
    }

    private static final class Writer {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        Writer numbers(long... numbers) {
            for (long number : numbers) {
                bytes.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
            }
            return this;
        }

        Writer string(byte[] string) {
            numbers(string.length).bytes.writeBytes(string);
            return this;
        }

        void key(String key) {
            string(key.getBytes(ISO_8859_1));
        }

        <T> Writer list(Collection<T> items, Consumer<T> item) {
            numbers(items.size());
            items.forEach(item);
            return this;
        }
    }
}
