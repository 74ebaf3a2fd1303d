gardener:
  virtualCluster:
    # The webhook's identity, which gardener-operator sets. Without a name the chart makes a ServiceAccount.
    serviceAccount:
      name: ""
      namespace: kube-system
