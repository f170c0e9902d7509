package io.tapscope.codegen.function;

import io.tapscope.registry.memory.Memory;

/** A LIKE pattern: {@code %} is any bytes and {@code _} is one. There is no escape character. */
public final class Like {
    private final char[] pattern;
    private final boolean ignoreCase;

    Like(String pattern, boolean ignoreCase) {
        this.ignoreCase = ignoreCase;
        this.pattern = pattern.toCharArray();
        for (int i = 0; i < this.pattern.length; i++) {
            this.pattern[i] = (char) fold(this.pattern[i]);
        }
    }

    /** Only the latest {@code %} is ever retried, so the time is at most the product of the two lengths. */
    public boolean matches(long text, long length) {
        long end = text + length;
        int next = 0;
        int afterWildcard = -1;
        long retry = text;
        while (text < end) {
            if (next < pattern.length && pattern[next] == '%') {
                afterWildcard = ++next;
                retry = text;
                if (next == pattern.length) {
                    return true;
                }
            } else if (next < pattern.length && (pattern[next] == '_' || pattern[next] == fold(Memory.u8(text)))) {
                next++;
                text++;
            } else if (afterWildcard < 0) {
                return false;
            } else {
                next = afterWildcard;
                text = ++retry;
            }
        }
        while (next < pattern.length && pattern[next] == '%') {
            next++;
        }
        return next == pattern.length;
    }

    private int fold(int value) {
        return ignoreCase && value >= 'A' && value <= 'Z' ? value + ('a' - 'A') : value;
    }
}
