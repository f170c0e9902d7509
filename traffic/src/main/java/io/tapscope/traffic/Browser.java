package io.tapscope.traffic;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The system's Chromium, headless and with a new profile. It resolves no name but localhost. */
public final class Browser implements AutoCloseable {
    public static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private final ChromeDriverService service;
    private final RemoteWebDriver driver;

    /** Its {@code logs} are those of WebDriver, such as {@code browser} and {@code performance}. */
    public Browser(Map<String, String> logs) throws IOException {
        SELENIUM.setLevel(Level.WARNING);
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--window-size=1440,1000")
                .addArguments("--disable-background-networking", "--disable-component-update", "--no-proxy-server")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost")
                // Chromium has no sandbox for root, and does not start with one.
                .addArguments(System.getProperty("user.name").equals("root") ? List.of("--no-sandbox") : List.of());
        options.setCapability("goog:loggingPrefs", logs);
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .build();
        service.start();
        try {
            driver = new RemoteWebDriver(service.getUrl(), options, false);
        } catch (RuntimeException failure) {
            service.stop();
            throw failure;
        }
        driver.manage().timeouts().implicitlyWait(PATIENCE);
    }

    public RemoteWebDriver driver() {
        return driver;
    }

    /** Opens the console on a port of loopback, at a place such as {@code queries/q}. */
    public void signIn(int port, String place, String token) {
        driver.get("http://localhost:" + port + "/#/" + place);
        find("[name=token]").sendKeys(token, Keys.ENTER);
    }

    /** Waits until there is one. */
    public WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** The script must return something, or a promise of it. */
    public Object evaluate(String script, Object... arguments) {
        return requireNonNull(driver.executeScript(script, arguments), script);
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            // Closing the service would leave its process running.
            service.stop();
        }
    }

    private static File onPath(String program) throws IOException {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IOException(program + " is missing; install chromium and chromium-driver"));
    }
}
