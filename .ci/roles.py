"""No function's role may read a queue or a stream that none of its event sources names."""

import json
import sys

from samtranslator.translator.transform import transform
from samtranslator.yaml_helper import yaml_parse

# What the managed policies that SAM adds allow on every resource of the account, beside logs and listing streams.
MANAGED: dict[str, list[str]] = {
    "AWSLambdaBasicExecutionRole": [],
    "AWSLambdaSQSQueueExecutionRole": ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"],
    "AWSLambdaDynamoDBExecutionRole": ["dynamodb:GetRecords", "dynamodb:GetShardIterator", "dynamodb:DescribeStream"],
}
# A policy names the table's streams by a pattern, since a stream's name changes when it is turned on again.
STREAMS = {json.dumps({"Fn::GetAtt": ["Table", "StreamArn"]}): json.dumps({"Fn::Sub": "${Table.Arn}/stream/*"})}


def listed(value: object) -> list:
    return value if isinstance(value, list) else [value]


def transformed(path: str) -> dict[str, dict]:
    with open(path, encoding="utf-8") as file:
        template = yaml_parse(file.read().replace("CodeUri: ..", "CodeUri: s3://code/function.zip"))
    return transform(template, {}, None)["Resources"]


def problems(resources: dict[str, dict], function: str) -> list[str]:
    role = resources[function + "Role"]["Properties"]
    sources = [
        json.dumps(r["Properties"]["EventSourceArn"])
        for r in resources.values()
        if r["Type"] == "AWS::Lambda::EventSourceMapping" and r["Properties"]["FunctionName"] == {"Ref": function}
    ]
    own = {STREAMS.get(source, source) for source in sources}
    denials = [s for policy in role["Policies"] for s in policy["PolicyDocument"]["Statement"] if s["Effect"] == "Deny"]
    return [
        f"{function} may call {action} on more or less than {sorted(own)}"
        for policy in role["ManagedPolicyArns"]
        for action in MANAGED[policy.rsplit("/", 1)[1]]
        if not any(action in s["Action"] and {json.dumps(r) for r in listed(s["NotResource"])} == own for s in denials)
    ]


def main() -> None:
    resources = transformed(sys.argv[1])
    functions = [name for name, r in resources.items() if r["Type"] == "AWS::Lambda::Function"]
    found = [problem for function in functions for problem in problems(resources, function)]
    if found or not functions:
        sys.exit("\n".join(found) or "the template has no functions")
    print(f"each of {len(functions)} roles reads only its own queues and stream")


if __name__ == "__main__":
    main()
