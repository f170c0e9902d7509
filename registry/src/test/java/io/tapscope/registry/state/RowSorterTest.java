package io.tapscope.registry.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.RowBuffer;
import io.tapscope.registry.tuple.RowOrder;
import io.tapscope.registry.tuple.SortKey;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowSorterTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 13, 255, 300, 40_000})
    void agreesWithAComparatorForKeysOfAnyWidth(int size) {
        SplittableRandom random = new SplittableRandom(size);
        Column number = new Column("n", Type.INT, false, 64, Ordering.NONE);
        Layout layout = new Layout(new Schema(List.of(number, number), 0));
        RowOrder order = new RowOrder(layout, List.of(new SortKey(0, true, false), new SortKey(1, false, false)));
        for (long mask : new long[] {0, 3, 0xffff_0000L, -1, Long.MIN_VALUE | 0xff}) {
            try (Allocator memory = new Allocator(Budget.unlimited())) {
                RowStore rows = new RowStore(layout, memory);
                long row = memory.allocate(16);
                List<List<Long>> values = new ArrayList<>();
                for (int i = 0; i < size; i++) {
                    values.add(List.of(random.nextLong() & mask, random.nextLong() >> random.nextInt(64)));
                    Memory.putWord(row, values.getLast().get(0));
                    Memory.putWord(row + 8, values.getLast().get(1));
                    rows.makeRoom();
                    rows.add(row);
                }
                RowSorter sorter = new RowSorter(rows, order, memory);
                sorter.clear();
                IntStream.range(0, size).forEach(sorter::add);
                sorter.sort();
                Comparator<List<Long>> expected = Comparator.<List<Long>, Long>comparing(List::getFirst)
                        .reversed()
                        .thenComparing(List::getLast);
                assertThat(IntStream.range(0, size)
                                .mapToObj(i -> values.get(sorter.at(i)))
                                .toList())
                        .isEqualTo(values.stream().sorted(expected).toList());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 6, 7, 8, 20, 63, 90})
    void sortsStringsThatShareAPrefixAndKeepsTiesInOrder(int shared) {
        SplittableRandom random = new SplittableRandom(shared);
        Schema schema = new Schema(
                List.of(
                        new Column("text", Type.STRING, false, 64, Ordering.NONE),
                        new Column("n", Type.INT, false, 2, Ordering.NONE)),
                0);
        Layout layout = new Layout(schema);
        for (boolean descending : List.of(false, true)) {
            try (Allocator memory = new Allocator(Budget.unlimited())) {
                RowStore rows = new RowStore(layout, memory);
                RowBuffer buffer = new RowBuffer(schema, memory);
                List<byte[]> texts = new ArrayList<>();
                int[] numbers = random.ints(3000, 0, 3).toArray();
                for (int number : numbers) {
                    byte[] text = new byte[shared + random.nextInt(random.nextBoolean() ? 3 : 17)];
                    for (int i = shared; i < text.length; i++) {
                        text[i] = (byte) (random.nextInt(4) == 0 ? random.nextInt(-1, 2) : 0);
                    }
                    texts.add(text);
                    buffer.add();
                    buffer.setString(0, memory.copyOf(text), text.length);
                    buffer.set(1, number);
                    rows.addAll(buffer.take());
                }
                var keys = List.of(new SortKey(0, descending, false), new SortKey(1, false, false));
                RowSorter sorter = new RowSorter(rows, new RowOrder(layout, keys), memory);
                sorter.sortAll();

                Comparator<Integer> byText = Comparator.comparing(texts::get, Arrays::compareUnsigned);
                assertThat(IntStream.range(0, numbers.length)
                                .mapToObj(sorter::at)
                                .toList())
                        .isEqualTo(IntStream.range(0, numbers.length)
                                .boxed()
                                .sorted((descending ? byText.reversed() : byText).thenComparing(i -> numbers[i]))
                                .toList());
            }
        }
    }
}
