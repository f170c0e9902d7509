package io.tapscope.rts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.codegen.parse.Script;
import io.tapscope.registry.type.IpAddress;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Searches in prefix lists and MaxMind databases. */
class LookupTest {
    @TempDir
    Path directory;

    /** The addresses crowd around a few points, and the ends of the range, so that prefixes nest deeply. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void theLongestPrefixIsTheOneThatBruteForceFinds(int seed) throws IOException {
        Random random = new Random(seed);
        int width = seed % 2 == 0 ? 32 : 128;
        BigInteger all = BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE);
        List<BigInteger> points =
                List.of(BigInteger.ZERO, all, new BigInteger(width, random), new BigInteger(width, random));
        Supplier<BigInteger> near =
                () -> points.get(random.nextInt(4)).xor(new BigInteger(random.nextInt(width + 1), random));
        Map<List<Object>, Long> ids = new HashMap<>();
        StringBuilder prefixes = new StringBuilder();
        List<BigInteger> probes = new ArrayList<>();
        while (ids.size() < (seed < 3 ? 5 : 2000)) {
            int host = Math.min(random.nextInt(width + 1), random.nextInt(width + 1));
            BigInteger address = near.get();
            BigInteger first = address.shiftRight(host).shiftLeft(host);
            if (ids.putIfAbsent(List.of(first, host), (long) ids.size()) == null) {
                prefixes.append(text(address, width) + "/" + (width - host) + "|" + (ids.size() - 1) + "\n");
                BigInteger after = first.add(BigInteger.ONE.shiftLeft(host));
                Stream.of(first, first.subtract(BigInteger.ONE), after, after.subtract(BigInteger.ONE), near.get())
                        .forEach(probe -> probes.add(probe.and(all)));
            }
        }
        List<List<Object>> expected = probes.stream()
                .map(probe -> List.<Object>of(IntStream.rangeClosed(0, width)
                        .mapToObj(host ->
                                ids.get(List.<Object>of(probe.shiftRight(host).shiftLeft(host), host)))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(-1L)))
                .toList();
        Files.writeString(directory.resolve("p"), prefixes);
        assertThat(lookUp(
                        "getlpmid(a, 'p')",
                        probes.stream().map(probe -> text(probe, width)).toList()))
                .isEqualTo(expected);
    }

    /** A database of one node: the addresses whose first bit is 0 have a record. */
    @Test
    void aMaxMindRecordGivesItsCountryAndSystem() throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(new byte[] {0, 0, 1 + 16, 0, 0, 1});
        file.write(new byte[16]);
        encode(
                Map.of(
                        "country",
                        Map.of("iso_code", "SE"),
                        "autonomous_system_number",
                        64_500,
                        "autonomous_system_organization",
                        "Example"),
                file);
        file.write("\u00ab\u00cd\u00efMaxMind.com".getBytes(ISO_8859_1));
        encode(
                Map.of(
                        "node_count",
                        1,
                        "record_size",
                        (short) 24,
                        "ip_version",
                        (short) 4,
                        "database_type",
                        "Test",
                        "binary_format_major_version",
                        (short) 2,
                        "binary_format_minor_version",
                        (short) 0,
                        "build_epoch",
                        1L,
                        "description",
                        Map.of(),
                        "languages",
                        List.of()),
                file);
        Files.write(directory.resolve("g"), file.toByteArray());
        assertThat(lookUp(
                        "geo_country(a, 'g'), geo_asn(a, 'g'), geo_as_name(a, 'g'), geo_field(a, 'g', 'country.name')",
                        List.of("10.0.0.1", "192.0.2.1", "2001:db8::1")))
                .hasToString("[[SE, 64500, Example, null], [null, null, null, null], [null, null, null, null]]");
    }

    private List<List<Object>> lookUp(String select, List<String> addresses) throws IOException {
        Source source = Source.files(List.of(Files.write(directory.resolve("feed"), addresses)))
                .withSchema(Script.of("STREAM F { ip a; }"))
                .withLibrary(directory);
        List<List<Object>> rows = new ArrayList<>();
        Runs.run(Tapscope.open(source, Settings.defaults()), "SELECT " + select + " FROM F", rows);
        return rows;
    }

    private static String text(BigInteger address, int width) {
        return new IpAddress(
                        width == 32 ? IpAddress.V4 : IpAddress.V6,
                        address.shiftRight(64).longValue(),
                        address.longValue())
                .toString();
    }

    /** A control byte has the type in its top three bits, or a 0 there and the type less 7 in the next byte. */
    private static void encode(Object value, ByteArrayOutputStream out) {
        switch (value) {
            case String text -> {
                out.writeBytes(
                        text.length() < 29
                                ? new byte[] {(byte) (2 << 5 | text.length())}
                                : new byte[] {2 << 5 | 29, (byte) (text.length() - 29)});
                out.writeBytes(text.getBytes(UTF_8));
            }
            case Short number ->
                out.writeBytes(ByteBuffer.allocate(3)
                        .put((byte) (5 << 5 | 2))
                        .putShort(number)
                        .array());
            case Integer number ->
                out.writeBytes(ByteBuffer.allocate(5)
                        .put((byte) (6 << 5 | 4))
                        .putInt(number)
                        .array());
            case Long number ->
                out.writeBytes(ByteBuffer.allocate(10)
                        .put((byte) 8)
                        .put((byte) 2)
                        .putLong(number)
                        .array());
            case Map<?, ?> map -> {
                out.write(7 << 5 | map.size());
                map.forEach((key, member) -> List.of(key, member).forEach(part -> encode(part, out)));
            }
            default -> out.writeBytes(new byte[] {0, 4});
        }
    }
}
