package io.tapscope.protocols.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HashIndexTest {
    @Test
    void itFindsWhatAMapHoldsThoughHashesRepeatAndCrowd() {
        Random random = new Random(1);
        Map<Integer, Integer> hashes = new HashMap<>();
        try (Allocator allocator = new Allocator(Budget.unlimited())) {
            HashIndex index = new HashIndex(allocator);
            for (int step = 0; step < 100_000; step++) {
                int number = random.nextInt(3000);
                // Some crowd at the end of the table, so that their run wraps.
                int hash = number % 8 == 0 ? -(number % 100) : number / 2 * 0x9e37_79b1;
                boolean found = false;
                for (int place = index.seek(hash, index.home(hash));
                        index.number(place) >= 0;
                        place = index.seek(hash, place + 1)) {
                    found |= index.number(place) == number;
                }
                assertThat(found).isEqualTo(hashes.remove(number) != null);
                if (found) {
                    index.remove(hash, number);
                } else {
                    index.add(hash, number);
                    hashes.put(number, hash);
                }
            }
        }
    }
}
