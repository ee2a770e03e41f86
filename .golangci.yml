version: "2"

run:
  tests: true
  allow-parallel-runners: true

linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    # Imports run one way: cmd, api, queue, render, crawl, schema.
    # Each large library stays in the package that owns its job.
    depguard:
      rules:
        api:
          files: ["${base-path}/api/**"]
          deny:
            - { pkg: github.com/swarmtab/swarmtab/cmd, desc: imports run one way }
        queue:
          files: ["${base-path}/queue/**"]
          deny:
            - { pkg: github.com/swarmtab/swarmtab/cmd, desc: imports run one way }
            - { pkg: github.com/swarmtab/swarmtab/api, desc: imports run one way }
        render:
          files: ["${base-path}/render/**"]
          deny:
            - { pkg: github.com/swarmtab/swarmtab/cmd, desc: imports run one way }
            - { pkg: github.com/swarmtab/swarmtab/api, desc: imports run one way }
            - { pkg: github.com/swarmtab/swarmtab/queue, desc: imports run one way }
        crawl:
          files: ["${base-path}/crawl/**"]
          deny:
            - { pkg: github.com/swarmtab/swarmtab/cmd, desc: imports run one way }
            - { pkg: github.com/swarmtab/swarmtab/api, desc: imports run one way }
            - { pkg: github.com/swarmtab/swarmtab/queue, desc: imports run one way }
            - { pkg: github.com/swarmtab/swarmtab/render, desc: imports run one way }
        schema:
          files: ["${base-path}/schema/**"]
          deny:
            - { pkg: github.com/swarmtab/swarmtab/cmd, desc: imports run one way }
            - { pkg: github.com/swarmtab/swarmtab/api, desc: imports run one way }
            - { pkg: github.com/swarmtab/swarmtab/queue, desc: imports run one way }
            - { pkg: github.com/swarmtab/swarmtab/render, desc: imports run one way }
            - { pkg: github.com/swarmtab/swarmtab/crawl, desc: imports run one way }
        leaves:
          files: ["${base-path}/migrations/**", "${base-path}/deploy/**", "${base-path}/sdk/**"]
          deny:
            - { pkg: github.com/swarmtab/swarmtab/cmd, desc: this package stands alone }
            - { pkg: github.com/swarmtab/swarmtab/api, desc: this package stands alone }
            - { pkg: github.com/swarmtab/swarmtab/queue, desc: this package stands alone }
            - { pkg: github.com/swarmtab/swarmtab/render, desc: this package stands alone }
            - { pkg: github.com/swarmtab/swarmtab/crawl, desc: this package stands alone }
            - { pkg: github.com/swarmtab/swarmtab/schema, desc: this package stands alone }
        web:
          files: ["$all", "!$test", "!${base-path}/api/**", "!${base-path}/cmd/swarmtab/rig/**", "!${base-path}/cmd/swarmbench/**"]
          deny:
            - { pkg: github.com/gin-gonic/gin, desc: belongs under api }
            - { pkg: github.com/mark3labs/mcp-go, desc: belongs under api }
        river:
          files: ["$all", "!$test", "!${base-path}/queue/**", "!${base-path}/migrations/**"]
          deny:
            - { pkg: github.com/riverqueue/river, desc: belongs under queue }
        browser:
          files: ["$all", "!$test", "!${base-path}/render/**"]
          deny:
            - { pkg: github.com/chromedp, desc: belongs under render }
        warc:
          files: ["$all", "!$test", "!${base-path}/crawl/warc/**"]
          deny:
            - { pkg: github.com/nlnwa/gowarc, desc: belongs in crawl/warc }
        tables:
          files: ["$all", "!$test", "!${base-path}/queue/export/**"]
          deny:
            - { pkg: github.com/xuri/excelize, desc: belongs in queue/export }
            - { pkg: github.com/parquet-go, desc: belongs in queue/export }
        colly:
          files: ["$all", "!${base-path}/crawl/fetch/**", "!${base-path}/cmd/swarmbench/**"]
          deny:
            - { pkg: github.com/gocolly/colly, desc: belongs in crawl/fetch }

formatters:
  enable: [gofmt]
