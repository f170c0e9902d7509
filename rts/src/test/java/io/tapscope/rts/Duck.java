package io.tapscope.rts;

import io.tapscope.registry.type.IpAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** DuckDB in memory, and rows in a form in which ours and its own can be compared. */
final class Duck {
    private Duck() {}

    static Connection open() throws SQLException {
        return DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
    }

    static List<List<Object>> rows(Connection duck, String sql) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (var statement = duck.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(comparable(result.getObject(column)));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    static List<List<Object>> comparableRows(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream().map(Duck::comparable).toList())
                .toList();
    }

    static Object comparable(Object value) {
        return switch (value) {
            case IpAddress address -> RandomPackets.key(address.bytes());
            case Double real -> real + 0.0;
            case Number number -> number.longValue();
            case null, default -> value;
        };
    }
}
