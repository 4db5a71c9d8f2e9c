apiVersion: v1
kind: Config
current-context: lab
contexts: [{name: lab, context: {cluster: lab, user: node}}]
clusters: [{name: lab, cluster: {server: "https://10.0.0.1", certificate-authority: authority.crt}}]
users: [{name: node, user: {client-certificate: node.crt, client-key: node.key}}]
