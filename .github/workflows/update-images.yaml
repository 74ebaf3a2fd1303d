name: Update images

on:
  schedule:
  - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency: update-images

jobs:
  update:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      actions: write
      contents: write
      pull-requests: write
    steps:
    - uses: actions/checkout@v5
      with:
        ref: main
        persist-credentials: false
    - uses: actions/setup-go@v6
      with:
        go-version-file: go.mod
    - run: |
        make update-images
        cat bin/updated-images.md >>"$GITHUB_STEP_SUMMARY"
    - name: Open or renew the pull request
      env:
        GH_TOKEN: ${{ github.token }}
        BRANCH: update-images
        TITLE: Raise the images' tags
      run: |
        git diff --quiet && exit
        git switch --create "$BRANCH"
        git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
          commit --all --message "$TITLE" --message "$(<bin/updated-images.md)"
        gh auth setup-git
        git push --force origin "$BRANCH"
        number=$(gh pr list --head "$BRANCH" --json number,isCrossRepository --jq '.[] | select(.isCrossRepository | not) | .number')
        if [[ -n $number ]]; then
          gh pr edit "$number" --body-file bin/updated-images.md
        else
          gh pr create --base main --head "$BRANCH" --title "$TITLE" --body-file bin/updated-images.md
        fi
        # A pull request that a workflow opens starts no other workflow by itself.
        gh workflow run ci.yaml --ref "$BRANCH"
