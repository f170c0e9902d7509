package io.tapscope.protocols.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.stream.IntStream;

/** FoxIO's JA4 fingerprint of a ClientHello. */
final class Ja4 {
    private static final HexFormat HEX = HexFormat.of();
    private static final int HASH_BYTES = 6;

    private Ja4() {}

    /** The {@code transport} is t for TCP and q for QUIC. */
    static String of(Hello hello, char transport) {
        String version = switch (hello.version()) {
            case 0x0300 -> "s3";
            case 0x0301, 0x0302, 0x0303, 0x0304 -> "1" + (hello.version() - 0x0301);
            default -> "00";
        };
        boolean isNamed = IntStream.of(hello.extensions()).anyMatch(type -> type == Hello.SERVER_NAME);
        String extensions = list(IntStream.of(hello.extensions())
                .filter(type -> type != Hello.SERVER_NAME && type != Hello.PROTOCOLS)
                .sorted());
        String signatures = extensions.isEmpty() || hello.signatures().length == 0
                ? ""
                : "_" + list(IntStream.of(hello.signatures()));
        return transport + version + (isNamed ? "d" : "i") + count(hello.ciphers()) + count(hello.extensions())
                + protocol(hello) + "_"
                + hash(list(IntStream.of(hello.ciphers()).sorted())) + "_" + hash(extensions + signatures);
    }

    private static String count(int[] codes) {
        return codes.length < 10 ? "0" + codes.length : Integer.toString(Math.min(99, codes.length));
    }

    private static String protocol(Hello hello) {
        String first = hello.protocols().isEmpty() ? "" : hello.protocols().getFirst();
        if (first.isEmpty()) {
            return "00";
        }
        String text = isPlain(first.charAt(0)) && isPlain(first.charAt(first.length() - 1))
                ? first
                : HEX.formatHex(first.getBytes(ISO_8859_1));
        return text.substring(0, 1) + text.charAt(text.length() - 1);
    }

    private static boolean isPlain(char c) {
        return c < 128 && Character.isLetterOrDigit(c);
    }

    private static String list(IntStream codes) {
        return codes.mapToObj(code -> HEX.toHexDigits((short) code)).collect(joining(","));
    }

    private static String hash(String text) {
        try {
            byte[] digest = text.isEmpty()
                    ? new byte[HASH_BYTES]
                    : MessageDigest.getInstance("SHA-256").digest(text.getBytes(ISO_8859_1));
            return HEX.formatHex(digest, 0, HASH_BYTES);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
