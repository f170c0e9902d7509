package io.tapscope.codegen.function;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.memory.Memory;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;

/** A regular expression over bytes, in RE2's syntax and in time linear in the text. It belongs to one thread. */
public final class Regex {
    private static final int MAX_LENGTH = 4096;
    private static final long MAX_EXPANDED_LENGTH = 10_000;

    private static final String ESCAPE = "\\\\Q.*?\\\\E|\\\\[xpP]\\{.*?\\}|\\\\.";
    private static final String CLASS = "\\[\\^?\\]?(?:\\[:.*?:\\]|\\\\.|[^\\]])*\\]";
    private static final String REPEAT = "\\{(?:\\d*,)?(\\d{1,4}),?\\}";

    private final Bytes bytes = new Bytes();
    private final Matcher matcher;
    private final RegexSearch search;

    /** Shows each byte as one char, without copying. */
    private static final class Bytes implements CharSequence {
        long address;
        int length;

        @Override
        public int length() {
            return length;
        }

        @Override
        public char charAt(int index) {
            return (char) Memory.u8(address + Objects.checkIndex(index, length));
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return toString().substring(start, end);
        }

        @Override
        public String toString() {
            return new String(Memory.read(address, length), ISO_8859_1);
        }
    }

    /** With {@code posix}, a dot matches a line end too, and the longest match wins. */
    Regex(String pattern, boolean posix) {
        if (pattern.length() > MAX_LENGTH || expandedLength(pattern) > MAX_EXPANDED_LENGTH) {
            throw new IllegalArgumentException("this regular expression is too large; the limit is " + MAX_LENGTH
                    + " bytes, and " + MAX_EXPANDED_LENGTH + " with its repeats written out");
        }
        try {
            Pattern compiled = Pattern.compile(pattern, posix ? Pattern.DOTALL | Pattern.LONGEST_MATCH : 0);
            matcher = compiled.matcher(bytes);
            search = new RegexSearch(RegexProgram.of(compiled));
        } catch (PatternSyntaxException wrong) {
            throw new IllegalArgumentException("this is not a regular expression: " + wrong.getDescription(), wrong);
        }
    }

    public boolean find(long text, long length) {
        return search.find(text, length);
    }

    /** The first match or, if asked for and the pattern has one, its first group. */
    public boolean extract(Evaluation e, long text, long length, boolean firstGroup) {
        int group = firstGroup && matcher.groupCount() > 0 ? 1 : 0;
        bytes.address = text;
        bytes.length = (int) length;
        // Only the library can say where a match is. It is slow and allocates, so it sees only text that has one.
        return find(text, length)
                && matcher.reset().find()
                && matcher.start(group) >= 0
                && e.string(text + matcher.start(group), matcher.end(group) - matcher.start(group));
    }

    /** Estimated before compiling, since RE2/J writes nested repeats out with no limit of its own. */
    private static long expandedLength(String pattern) {
        Deque<Long> outer = new ArrayDeque<>();
        long length = 0;
        long lastAtom = 0;
        Matcher token = Pattern.compile("(?s)" + ESCAPE + "|" + CLASS + "|" + REPEAT + "|.")
                .matcher(pattern);
        while (token.find() && length <= MAX_EXPANDED_LENGTH) {
            if (token.group().equals("(")) {
                outer.push(length);
                length = 0;
            } else if (token.group().equals(")") && !outer.isEmpty()) {
                lastAtom = length;
                length += outer.pop();
            } else if (token.group(1) != null) {
                long repeats = Math.max(1, Long.parseLong(token.group(1)));
                length += lastAtom * (repeats - 1);
                lastAtom *= repeats;
            } else {
                lastAtom = token.group().startsWith("\\Q") ? token.group().length() : 1;
                length += lastAtom;
            }
        }
        return length;
    }
}
