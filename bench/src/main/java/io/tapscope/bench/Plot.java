package io.tapscope.bench;

import java.awt.BasicStroke;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.SeriesRenderingOrder;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleAnchor;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/** A chart of up to three lines: the data in grey, and then what was made of it. */
final class Plot {
    private static final int WIDTH = 820;
    private static final int HEIGHT = 240;
    private static final List<Color> COLOURS = List.of(new Color(0xaaaaaa), new Color(0x0072b2), new Color(0xd55e00));

    private final XYSeriesCollection lines = new XYSeriesCollection();
    private final XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer(true, false);
    private final JFreeChart chart;

    Plot(String title, String xLabel) {
        NumberAxis x = new NumberAxis(xLabel);
        x.setAutoRangeIncludesZero(false);
        x.setLowerMargin(0);
        x.setUpperMargin(0);
        chart = new JFreeChart(
                title,
                JFreeChart.DEFAULT_TITLE_FONT.deriveFont(14f),
                new XYPlot(lines, x, new NumberAxis(), renderer),
                true);
        chart.setBackgroundPaint(Color.WHITE);
        renderer.setDrawSeriesLineAsPath(true);
    }

    Plot line(String name, int firstX, double[] values) {
        XYSeries line = new XYSeries(name);
        for (int i = 0; i < values.length; i++) {
            line.add(firstX + i, values[i]);
        }
        int number = lines.getSeriesCount();
        lines.addSeries(line);
        renderer.setSeriesPaint(number, COLOURS.get(number));
        renderer.setSeriesStroke(number, new BasicStroke(1.3f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND));
        return this;
    }

    /** A vertical line. */
    Plot mark(String name, double x) {
        ValueMarker marker = new ValueMarker(x, COLOURS.get(1), new BasicStroke(1.3f));
        marker.setLabel(String.format(" %s: %.0f", name, x));
        marker.setLabelFont(NumberAxis.DEFAULT_AXIS_LABEL_FONT);
        marker.setLabelAnchor(RectangleAnchor.BOTTOM_RIGHT);
        marker.setLabelTextAnchor(TextAnchor.BOTTOM_LEFT);
        chart.getXYPlot().addDomainMarker(marker);
        return this;
    }

    void save(Path png) throws IOException {
        chart.getXYPlot().setSeriesRenderingOrder(SeriesRenderingOrder.FORWARD);
        ChartUtils.saveChartAsPNG(png.toFile(), chart, WIDTH, HEIGHT);
    }
}
