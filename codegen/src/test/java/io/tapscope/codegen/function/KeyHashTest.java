package io.tapscope.codegen.function;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.type.IpAddress;
import java.util.Collections;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The hash of a join's keys and of a table's, on keys that a careless one would put into a single chain. */
class KeyHashTest {
    private static final int KEYS = 1 << 12;
    private static final long MOST_IN_A_CHAIN = 16;

    @Test
    void stringsOfZerosDifferByTheirLengths() {
        try (Allocator memory = new Allocator(Budget.unlimited())) {
            long zeros = memory.copyOf(new byte[16]);
            assertThat(longestChain(key -> {
                        long hash = 0;
                        for (int column = 0; column < 3; column++) {
                            hash = Bytes.hash(Bytes.SECRET_SEED, hash, zeros, key >> 4 * column & 15);
                        }
                        return hash;
                    }))
                    .isLessThan(MOST_IN_A_CHAIN);
        }
    }

    @Test
    void anAddressCannotMakeUpForItsFamily() {
        assertThat(longestChain(key -> {
                    long hash = 0;
                    for (int column = 0; column < 12; column++) {
                        long family = (key >> column & 1) == 0 ? IpAddress.V4 : IpAddress.V6;
                        hash = Bytes.hash(Bytes.SECRET_SEED, hash, family, IpAddress.V4 - family, 1);
                    }
                    return hash;
                }))
                .isLessThan(MOST_IN_A_CHAIN);
    }

    @Test
    void numbersThatDifferOnlyInTheirTopBitsSpread() {
        assertThat(longestChain(key -> Bytes.hash(Bytes.SECRET_SEED, 0, key << 52)))
                .isLessThan(MOST_IN_A_CHAIN);
    }

    /** With a bucket for each key, chosen as a join and a table choose it. */
    private static long longestChain(LongUnaryOperator hashOfKey) {
        return Collections.max(LongStream.range(0, KEYS)
                .map(hashOfKey)
                .boxed()
                .collect(groupingBy(hash -> (hash >>> 32) & (KEYS - 1), counting()))
                .values());
    }
}
