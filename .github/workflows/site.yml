# Puts the latest release's site on GitHub Pages.
name: Site

on:
  release:
    types: [released]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: site

jobs:
  publish:
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - run: gh release download --pattern 'outflank-*-site.tar.gz*'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
      - run: sha256sum --check ./*.sha256
      - run: mkdir site && tar -xzf ./*.tar.gz --strip-components 1 -C site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - uses: actions/deploy-pages@v4
        id: deploy
