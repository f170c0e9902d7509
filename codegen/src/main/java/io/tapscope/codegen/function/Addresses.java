package io.tapscope.codegen.function;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapscope.registry.kernel.Evaluation;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.ValueText;

/** Functions on addresses, each given as the three lanes of an {@link IpAddress}. */
public final class Addresses {
    private static final int LONGEST_TEXT = 45;

    private Addresses() {}

    /** Keeps so many leading bits, by family. A length outside the address keeps none or all of them. */
    public static boolean prefix(Evaluation e, long family, long high, long low, long v4Bits, long v6Bits) {
        long bits = family == IpAddress.V4 ? 96 + Math.clamp(v4Bits, 0, 32) : Math.clamp(v6Bits, 0, 128);
        return e.address(family, high & leadingBits(bits), low & leadingBits(bits - Long.SIZE));
    }

    public static boolean and(Evaluation e, long family, long high, long low, long family2, long high2, long low2) {
        return family == family2 && e.address(family, high & high2, low & low2);
    }

    public static boolean or(Evaluation e, long family, long high, long low, long family2, long high2, long low2) {
        return family == family2 && e.address(family, high | high2, low | low2);
    }

    public static long version(long family, long high, long low) {
        return family == IpAddress.V4 ? 4 : 6;
    }

    /** RFC 1918 and RFC 4193. */
    public static boolean isPrivate(long family, long high, long low) {
        return family == IpAddress.V4
                ? low >>> 24 == 10 || low >>> 20 == 0xac1 || low >>> 16 == 0xc0a8
                : high >>> 57 == 0x7e;
    }

    public static boolean isMulticast(long family, long high, long low) {
        return family == IpAddress.V4 ? low >>> 28 == 0xe : high >>> 56 == 0xff;
    }

    public static boolean toInteger(Evaluation e, long family, long high, long low) {
        return family == IpAddress.V4 && e.number(low);
    }

    public static boolean fromInteger(Evaluation e, long number) {
        return number >>> 32 == 0 ? e.address(IpAddress.V4, 0, number) : e.overflow();
    }

    public static boolean parse(Evaluation e, long text, long length) {
        IpAddress address =
                length > LONGEST_TEXT ? null : IpAddress.parse(new String(Memory.read(text, (int) length), ISO_8859_1));
        return address != null && e.address(address.family(), address.high(), address.low());
    }

    public static boolean text(Evaluation e, long family, long high, long low) {
        return e.formatted(ValueText.address(family, high, low, e.text(), 0));
    }

    public static int compare(long family, long high, long low, long family2, long high2, long low2) {
        return family != family2
                ? Long.compare(family, family2)
                : high != high2 ? Long.compareUnsigned(high, high2) : Long.compareUnsigned(low, low2);
    }

    public static long leadingBits(long count) {
        return count <= 0 ? 0 : -1L << (Long.SIZE - Math.min(count, Long.SIZE));
    }
}
