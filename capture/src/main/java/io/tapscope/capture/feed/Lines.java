package io.tapscope.capture.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.registry.tuple.TupleBatch;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.List;

/** Whole records of UTF-8 text, which one thread turns into rows. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and a copy would cost a pass over the input.
public record Lines(byte[] text, int from, int to, long firstLine) {
    /** What the decoder puts for bytes that are not UTF-8. */
    static final char UNDECODABLE = '\ufffd';

    /** Takes what lines turn into. */
    public interface Sink {
        /** The rows are valid during the call. The first is from this line. */
        void rows(TupleBatch rows, long[] clockNanos, long line);

        void problem(String cause);
    }

    Reader reader() {
        return new InputStreamReader(new ByteArrayInputStream(text, from, to - from), UTF_8);
    }

    /** The first lines, without their ends. */
    List<String> head(int count) {
        return new BufferedReader(reader()).lines().limit(count).toList();
    }

    /** How many lines end in these bytes. */
    public static int count(byte[] text, int from, int to) {
        return ByteSearch.countLines(text, from, to);
    }
}
