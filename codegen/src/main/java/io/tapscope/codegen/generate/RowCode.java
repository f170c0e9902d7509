package io.tapscope.codegen.generate;

import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Source that reads and writes the columns of a row. */
final class RowCode {
    private RowCode() {}

    static String word(String row, int offset) {
        return "Memory.word(" + address(row, offset) + ")";
    }

    static String lane(String row, Lane lane) {
        String shifted = lane.shift() == 0
                ? word(row, lane.offset())
                : "(" + word(row, lane.offset()) + " >>> " + lane.shift() + ")";
        return lane.bits() == Long.SIZE ? shifted : "(" + shifted + " & " + hex(lane.mask()) + ")";
    }

    static Value load(Code code, String row, Slot slot) {
        List<String> lanes = new ArrayList<>();
        for (Lane lane : slot.lanes()) {
            lanes.add(code.declare(Value.javaType(slot.type()), Value.fromStored(slot.type(), lane(row, lane))));
        }
        Lane presence = slot.presence();
        String present = presence == null
                ? Value.ALWAYS
                : code.declare("long", slot.type() == Type.IP ? isAddress(lanes.getFirst()) : lane(row, presence));
        return new Value(slot.type(), present, lanes, true);
    }

    /** 1 for the family of either version, and 0 for that of NULL. */
    static String isAddress(String family) {
        return "-" + family + " >>> 63";
    }

    /**
     * Writes values a word at a time.
     *
     * @param keptWords the offsets of the words whose other bits must stay as they are
     */
    static void store(Code code, String row, List<Slot> slots, List<Value> values, Predicate<Integer> keptWords) {
        Map<Integer, Word> words = new TreeMap<>();
        for (int i = 0; i < slots.size(); i++) {
            Slot slot = slots.get(i);
            Value value = values.get(i);
            for (int lane = 0; lane < slot.lanes().size(); lane++) {
                Word.of(words, slot.lane(lane)).add(slot.lane(lane), value.stored(lane));
            }
            Lane presence = slot.presence();
            if (presence != null && slot.type() != Type.IP) {
                Word.of(words, presence).add(presence, value.present());
            }
        }
        words.forEach((offset, word) -> {
            if (word.mask != -1L && keptWords.test(offset)) {
                word.terms.add("(" + word(row, offset) + " & " + hex(~word.mask) + ")");
            }
            code.line("Memory.putWord(" + address(row, offset) + ", " + String.join(" | ", word.terms) + ");");
        });
    }

    static String hex(long value) {
        return "0x" + Long.toHexString(value) + "L";
    }

    private static String address(String row, int offset) {
        return offset == 0 ? row : row + " + " + offset + "L";
    }

    private static final class Word {
        final List<String> terms = new ArrayList<>();
        long mask;

        static Word of(Map<Integer, Word> words, Lane lane) {
            return words.computeIfAbsent(lane.offset(), _ -> new Word());
        }

        void add(Lane lane, String value) {
            terms.add(lane.shift() == 0 ? value : value + " << " + lane.shift());
            mask |= lane.mask() << lane.shift();
        }
    }
}
