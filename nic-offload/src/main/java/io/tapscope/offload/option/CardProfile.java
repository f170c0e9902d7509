package io.tapscope.offload.option;

import static java.util.Objects.requireNonNull;

import io.tapscope.offload.bpf.Machine;
import io.tapscope.offload.generate.MapLayout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A simulated card. The default is that of Gigascope's talk, which does not say what instructions cost.
 *
 * @param memoryBytes for code, tables and buffers
 * @param bufferBytes the part of it in which frames wait for a processor
 * @param packetCycles for taking a frame from the wire, and again for handing one to the host
 */
public record CardProfile(
        int processors, int megahertz, int memoryBytes, int bufferBytes, Machine.Costs costs, int packetCycles) {
    private static final String DEFAULTS =
            "processors=2,mhz=88,memory=1m,buffers=128k,instruction=1,access=2,multiply=4,divide=32,packet=40";
    private static final List<String> KEYS = List.of(DEFAULTS.split("=\\w+,?"));
    private static final int MOST_PROCESSORS = 256;
    private static final int MOST_NUMBER = 100_000;
    private static final int MOST_BYTES = 256 << 20;
    private static final int SMALLEST_REST_BYTES = 16 << 10;

    public static final CardProfile DEFAULT = parse(DEFAULTS);

    /** The default, with changes such as {@code mhz=400,memory=8m}. Throws an {@link IllegalArgumentException}. */
    public static CardProfile parse(String changes) {
        Map<String, Integer> values = read(DEFAULTS);
        values.putAll(read(changes));
        ToIntFunction<String> value = key -> requireNonNull(values.get(key));
        int processors = value.applyAsInt("processors");

        int needed = value.applyAsInt("buffers") + MapLayout.firstTable(processors) + SMALLEST_REST_BYTES;
        require(
                value.applyAsInt("memory") >= needed,
                "with these buffers and processors needs memory=" + Math.ceilDiv(needed, 1024) + "k or more");
        return new CardProfile(
                processors,
                value.applyAsInt("mhz"),
                value.applyAsInt("memory"),
                value.applyAsInt("buffers"),
                new Machine.Costs(
                        value.applyAsInt("instruction"),
                        value.applyAsInt("access"),
                        value.applyAsInt("multiply"),
                        value.applyAsInt("divide")),
                value.applyAsInt("packet"));
    }

    private static Map<String, Integer> read(String text) {
        Map<String, Integer> values = new LinkedHashMap<>();
        for (String item : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            Matcher parts =
                    Pattern.compile("\\s*(\\w+)\\s*=\\s*(\\d{1,9})([kmg]?)\\s*").matcher(item);
            require(parts.matches(), "is described like mhz=400,memory=8m, and '" + item + "' is not");
            long value = Long.parseLong(parts.group(2))
                    << (parts.group(3).isEmpty() ? 0 : 10 + 10 * "kmg".indexOf(parts.group(3)));
            require(KEYS.contains(parts.group(1)), "has no " + parts.group(1) + "; it has " + String.join(", ", KEYS));
            boolean isSize = parts.group(1).matches("memory|buffers");
            int most = parts.group(1).equals("processors") ? MOST_PROCESSORS : isSize ? MOST_BYTES : MOST_NUMBER;
            require(value >= 1 && value <= most, "takes " + parts.group(1) + " from 1 to " + (isSize ? "256m" : most));
            values.put(parts.group(1), (int) value);
        }
        return values;
    }

    private static void require(boolean condition, String rest) {
        if (!condition) {
            throw new IllegalArgumentException("a card " + rest);
        }
    }
}
