package io.qpkit.internal.kit.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.qpkit.internal.kit.scenario.Case;
import io.qpkit.internal.kit.scenario.ScenarioFile;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** Clicks through report.html in Debian's chromium. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init")
class HtmlReportInBrowserTest {
    private static final File DRIVER = new File("/usr/bin/chromedriver");
    private static final String FAILING = "transition/rc/rts-err/minimal";

    private ChromeDriver browser;

    @TempDir
    Path folder;

    @BeforeAll
    void start() {
        assumeTrue(DRIVER.canExecute(), "needs Debian's chromium and chromium-driver");
        browser = new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(DRIVER).build(),
                new ChromeOptions()
                        .addArguments(
                                "--headless",
                                // Chromium's sandbox does not start for root, whom CI containers run as.
                                "--no-sandbox",
                                "--disable-dev-shm-usage",
                                "--disable-background-networking",
                                "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE localhost",
                                "--window-size=1280,900"));
    }

    @AfterAll
    void stop() {
        if (browser != null) {
            browser.quit();
        }
    }

    @AfterEach
    void thePageFetchedNothingAndLoggedNoError() {
        assertThat(browser.executeScript("return performance.getEntriesByType('resource').length"))
                .isEqualTo(0L);
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    }

    private void open(RunReport report, Case... cases) {
        ReportFolder.prepare(folder).showing(List.of(cases)).write(report);
        browser.get(folder.resolve("report.html").toUri().toString());
    }

    private void openSample() {
        String passing = "transition/rc/init-rtr/minimal";
        open(
                SampleRuns.of(
                        "soft",
                        true,
                        Ending.COMPLETE,
                        SampleRuns.passed(passing),
                        SampleRuns.passed("transition/rc/rts-err/maximal"),
                        SampleRuns.failed(FAILING, "nothing within 2 s"),
                        SampleRuns.warned("range/rc/rtr-rts/timeout-above"),
                        SampleRuns.skipped("flush/rc/sqd/receive", "no SQD")),
                new Case(
                        passing,
                        ScenarioFile.parse("s", "{version: 1, title: T, qps: {a: RC}, steps: [poll: a.send]}")));
    }

    private WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    private List<String> listed() {
        return browser.findElements(By.cssSelector("#list code")).stream()
                .map(WebElement::getText)
                .toList();
    }

    @Test
    void eachOutcomeColoursItsSquareDifferently() {
        openSample();
        assertThat(browser.findElements(By.className("square")))
                .extracting(square -> square.getCssValue("background-color"))
                .hasSize(4)
                .doesNotHaveDuplicates();
        assertThat(find(".square.failed").getDomAttribute("title")).isEqualTo("RC RTS -> ERR: 1 failed, 1 passed");
    }

    @Test
    void clicksLeadFromASquareToItsCasesToARuleToTheSteps() {
        openSample();
        find("[data-square='rc/rts-err']").click();
        assertThat(listed()).containsExactly(FAILING, "transition/rc/rts-err/maximal");
        find("#list button").click();
        assertThat(find("#detail").getText()).contains(SampleRuns.MUST.sentence(), "-> nothing within 2 s");

        find("[data-square='rc/init-rtr']").click();
        find("#list button").click();
        assertThat(find("#detail").getText())
                .contains("transition.reset-to-err (may): refused")
                .doesNotContain("poll");
        find("#detail summary").click();
        assertThat(find("#detail").getText()).contains(SampleRuns.MAY.source(), "poll", "a.send");
    }

    @Test
    void theListNarrowsByTextOutcomeRuleAndChoice() {
        openSample();
        find("#search").sendKeys("RTS-ERR max");
        assertThat(listed()).containsExactly("transition/rc/rts-err/maximal");
        find(".totals .skipped").click();
        assertThat(listed()).containsExactly("flush/rc/sqd/receive");
        find("[data-rule='range.timeout']").click();
        assertThat(listed()).containsExactly("range/rc/rtr-rts/timeout-above");
        find("[data-choice='refused']").click();
        assertThat(find("#count").getText()).isEqualTo("2 of 5 cases");
        find("#narrowed").click();
        assertThat(listed()).hasSize(5);
    }

    @Test
    void markupInANameOrATitleStaysText() {
        String markup = "</script><!--<img src=x onerror=alert(1)><i id=\"in\">&amp;'";
        open(SampleRuns.of(markup, true, Ending.COMPLETE, SampleRuns.failed(markup, markup)));
        find("#list button").click();
        assertThat(browser.findElements(By.cssSelector("img, i"))).isEmpty();
        assertThat(browser.getTitle()).contains(markup);
        assertThat(find("header b").getText()).isEqualTo(markup);
        assertThat(find("#detail > p").getText()).isEqualTo(markup);
    }
}
