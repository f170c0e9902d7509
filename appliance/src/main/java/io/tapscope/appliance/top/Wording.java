package io.tapscope.appliance.top;

import io.tapscope.appliance.output.Snapshot;
import io.tapscope.appliance.report.Words;
import io.tapscope.registry.type.Shape;
import io.tapscope.registry.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Turns the exact values of a snapshot into times, sizes and rounded numbers. */
final class Wording {
    private static final long SECOND_NANOS = 1_000_000_000;
    private static final double DAY_NANOS = 86_400e9;
    private static final Pattern BYTES = Pattern.compile("(?i)(.*_)?(bytes|octets)(_.*)?|sum_(cap)?len");
    private static final Pattern BITS = Pattern.compile("(?i)(.*_)?(bits|bps)(_.*)?");
    private static final List<String> PREFIXES = List.of("", "k", "M", "G", "T", "P", "E");
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private final Snapshot snapshot;
    private final Shape shape;
    private final ZoneId zone;

    Wording(Snapshot snapshot, ZoneId zone) {
        this.snapshot = snapshot;
        this.zone = zone;
        shape = snapshot.shape();
    }

    /** The time of the last row, with its date and the length of its window; empty if there is none. */
    String latest() {
        if (!shape.hasTime()
                || snapshot.rows().isEmpty()
                || timeOf(snapshot.rows().getLast()).isEmpty()) {
            return "";
        }
        String time = clock("uuuu-MM-dd ", shape.unitNanos(), shape.isWindowed() ? shape.windowNanos() : SECOND_NANOS)
                .apply(timeOf(snapshot.rows().getLast()));
        return shape.isWindowed() ? time + ", every " + duration(shape.windowNanos()) : time;
    }

    /** How to write the cells of a column that are not empty. */
    UnaryOperator<String> of(int column) {
        Type type = snapshot.types().get(column);
        String name = snapshot.names().get(column);
        if (column == shape.timeColumn()) {
            return clock("", shape.unitNanos(), shape.windowNanos());
        }
        if (!type.isNumber() || type == Type.BOOL) {
            return UnaryOperator.identity();
        }
        if (shape.measures().contains(column)
                && (BYTES.matcher(name).matches() || BITS.matcher(name).matches())) {
            String unit = BYTES.matcher(name).matches() ? "B" : "bit";
            return cell -> scaled(new BigDecimal(cell), unit);
        }
        if (type == Type.FLOAT) {
            return Wording::rounded;
        }
        for (long unitNanos : List.of(1L, SECOND_NANOS)) {
            if (holdsTimes(column, unitNanos)) {
                return clock("", unitNanos, unitNanos);
            }
        }
        // The numbers of a selection are as often ports and identifiers as amounts.
        return shape.isWindowed() && shape.measures().contains(column) && type == Type.INT
                ? cell -> cell.startsWith("-") ? cell : Words.grouped(Long.parseLong(cell))
                : UnaryOperator.identity();
    }

    /** A column such as min(timestamp) has no declared unit, but all its values lie near the time of their rows. */
    private boolean holdsTimes(int column, long unitNanos) {
        return shape.hasTime()
                && snapshot.rows().stream()
                        .filter(row ->
                                !row.get(column).isEmpty() && !timeOf(row).isEmpty())
                        .allMatch(row -> {
                            double nanos = Double.parseDouble(timeOf(row)) * shape.unitNanos();
                            // A feed's clock may start at 0, where any small number would be near it.
                            return nanos > 3650 * DAY_NANOS
                                    && Math.abs(Double.parseDouble(row.get(column)) * unitNanos - nanos) < DAY_NANOS;
                        });
    }

    private String timeOf(List<String> row) {
        return row.get(shape.timeColumn());
    }

    private UnaryOperator<String> clock(String date, long unitNanos, long stepNanos) {
        String fraction = stepNanos % SECOND_NANOS == 0 ? "" : stepNanos % 1_000_000 == 0 ? ".SSS" : ".SSSSSS";
        DateTimeFormatter format = DateTimeFormatter.ofPattern(date + "HH:mm:ss" + fraction, Locale.ROOT)
                .withZone(zone);
        return cell -> {
            try {
                return format.format(Instant.EPOCH.plusNanos(Math.multiplyExact(Long.parseLong(cell), unitNanos)));
            } catch (ArithmeticException | NumberFormatException noTime) {
                return cell;
            }
        };
    }

    private static String duration(long nanos) {
        Duration time = Duration.ofNanos(nanos);
        StringJoiner text = new StringJoiner(" ");
        long[] parts = {time.toHours(), time.toMinutesPart(), time.toSecondsPart(), time.toMillisPart()};
        List<String> units = List.of("h", "min", "s", "ms");
        for (int i = 0; i < parts.length; i++) {
            if (parts[i] > 0) {
                text.add(parts[i] + " " + units.get(i));
            }
        }
        return text.setEmptyValue(nanos + " ns").toString();
    }

    /** In powers of 1,000, as the rates of links are given. */
    private static String scaled(BigDecimal amount, String unit) {
        BigDecimal rounded = amount.signum() == 0 ? BigDecimal.ZERO : amount.round(THREE_DIGITS);
        int power = Math.clamp((rounded.precision() - rounded.scale() - 1) / 3, 0, PREFIXES.size() - 1);
        String prefix = PREFIXES.get(power);
        return rounded.movePointLeft(3 * power).toPlainString() + " " + (prefix.isEmpty() ? " " : prefix) + unit;
    }

    private static String rounded(String cell) {
        BigDecimal value = new BigDecimal(cell);
        boolean isSmall = value.signum() != 0 && value.abs().doubleValue() < 0.1;
        return (isSmall ? value.round(THREE_DIGITS) : value.setScale(2, RoundingMode.HALF_UP)).toPlainString();
    }
}
