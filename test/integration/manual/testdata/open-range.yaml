# The range has no upper end, so later minors would get this tag too.
images:
- name: cloud-node-manager
  tag: v1.35.40
  targetVersion: ">= 1.35"
