package io.tapscope.registry.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTextTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void integersMatchTheJdk() {
        LongStream edges = LongStream.iterate(1, power -> power * 10)
                .limit(19)
                .flatMap(power -> LongStream.of(power - 1, power, -power));
        LongStream.concat(
                        LongStream.concat(edges, LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE)),
                        LongStream.generate(() -> random.nextLong() >> random.nextInt(64))
                                .limit(20_000))
                .forEach(value -> {
                    assertThat(ValueText.toString(Type.INT, value)).isEqualTo(Long.toString(value));
                    assertThat(ValueText.toString(Type.ULLONG, value)).isEqualTo(Long.toUnsignedString(value));
                });
    }

    @Test
    void floatsAreTheShortestDigitsInPlainNotation() {
        for (int i = 0; i < 20_000; i++) {
            double value = i % 2 == 0
                    ? Double.longBitsToDouble(random.nextLong())
                    : random.nextInt(-99, 99) * Math.pow(10, random.nextInt(-12, 12));
            if (Double.isFinite(value)) {
                String plain = new BigDecimal(Double.toString(value))
                        .stripTrailingZeros()
                        .toPlainString();
                assertThat(ValueText.toString(Type.FLOAT, Double.doubleToLongBits(value)))
                        .isEqualTo(plain.contains(".") ? plain : plain + ".0");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0.0.0.0",
                "10.100.9.255",
                "::",
                "::1",
                "1::",
                "2001:db8:0:1:1:1:1:1",
                "2001:0:0:1::1",
                "2001:db8::1:0:0:1",
                "::ffff:1.2.3.4",
                "::102:304"
            })
    void canonicalAddressesPrintAsWritten(String text) {
        assertThat(IpAddress.parse(text)).hasToString(text);
    }

    @Test
    void randomAddressesReadBack() {
        for (int i = 0; i < 20_000; i++) {
            IpAddress address = new IpAddress(IpAddress.V6, sparseGroups(), sparseGroups());
            assertThat(IpAddress.parse(address.toString())).isEqualTo(address);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10.1", "010.0.0.1", "256.0.0.1", "localhost", "fe80::1%eth0", "1::2::3", "10.0.0.0/8"})
    void ambiguousTextIsNoAddress(String text) {
        assertThat(IpAddress.parse(text)).isNull();
    }

    private long sparseGroups() {
        return LongStream.range(0, 4)
                .reduce(
                        0,
                        (groups, _) -> groups << 16
                                | (random.nextBoolean() ? 0 : random.nextInt(65_536) >> random.nextInt(16)));
    }

    @Test
    void anIpv4AddressIsFourOctetsWithoutLeadingZeros() {
        String octet = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
        String[] parts = {"0", "7", "00", "01", "25", "255", "256", "199", "1000", "", "/", "1:", " 1"};
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 50_000; i++) {
            String text = String.join(
                    ".",
                    random.ints(3 + random.nextInt(3), 0, parts.length)
                            .mapToObj(part -> parts[part])
                            .toList());
            long parsed = IpAddress.parseV4(("1" + text + "1").toCharArray(), 1, 1 + text.length());
            assertThat(parsed < 0 ? null : new IpAddress(IpAddress.V4, 0, parsed).toString())
                    .as(text)
                    .isEqualTo(text.matches(octet + "(\\." + octet + "){3}") ? text : null);
        }
    }
}
